#include "profiler/recording/threads.h"

#include "base/array.h"
#include "base/file.h"
#include "base/fork.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "base/sandbox.h"
#include "base/thread.h"
#include "profiler/recording/names.h"
#include "profiler/recording/system.h"
#include "profiler/tally.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct scope {
    uint32_t name;
    uint32_t depth;
    int64_t start_ns;
    int64_t end_ns;
};

struct context_calls {
    unsigned context;
    uint64_t calls;
    uint64_t draws;
};

/* It outlives its thread until the frame has been written, and is then used again. */
struct thread {
    pthread_mutex_t lock;
    enum {
        FREE,
        RUNNING,
        ENDED
    } state;
    long id;
    uint32_t name;
    clockid_t cpu_clock;
    int64_t cpu_ns; /* at the last frame; 0 for unknown */

    const struct thread_tally *tally; /* NULL without a context */
    struct context_calls baseline;    /* the current context, and the tally when last charged */
    size_t context_count;
    struct context_calls contexts[THREAD_MAX_CONTEXTS];

    size_t depths[SCOPE_KINDS];
    struct scope open[SCOPE_KINDS][THREAD_MAX_DEPTH];
    size_t left_out;
    ARRAY(struct scope) closed;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct thread *) threads;
static pthread_key_t exit_key;
static THREAD_LOCAL struct thread *own;
static THREAD_LOCAL bool is_left_out;

static struct context_calls read_tally(const struct thread *thread) {
    const struct thread_tally *tally = thread->tally;
    return tally ? (struct context_calls){thread->baseline.context, tally->counts[TALLY_CALLS],
                                          tally->counts[TALLY_DRAWS]}
                 : (struct context_calls){0};
}

/* Adds the calls since the baseline to the current context, or to context 0 past the limit. */
static void charge_context(struct thread *thread) {
    struct context_calls now = read_tally(thread);
    size_t index = 0;
    while (index < thread->context_count && thread->contexts[index].context != now.context) {
        index++;
    }
    if (index == THREAD_MAX_CONTEXTS) {
        thread->contexts[--index].context = 0;
    }
    if (now.calls != thread->baseline.calls) {
        if (index == thread->context_count) {
            thread->contexts[thread->context_count++] = (struct context_calls){now.context};
        }
        thread->contexts[index].calls += now.calls - thread->baseline.calls;
        thread->contexts[index].draws += now.draws - thread->baseline.draws;
    }
    thread->baseline = now;
}

static void note_exit(void *data) {
    struct thread *thread = data;
    pthread_mutex_lock(&thread->lock);
    charge_context(thread);
    thread->tally = NULL;
    thread->baseline = (struct context_calls){0};
    thread->state = ENDED;
    pthread_mutex_unlock(&thread->lock);
    own = NULL;
    is_left_out = true;
}

static void identify_own(void) {
    own->id = thread_own_id();
    own->cpu_ns = 0;
    pthread_getcpuclockid(pthread_self(), &own->cpu_clock);
}

/* In a forked child the other threads are gone, and may have held the locks. */
static void reset_after_fork(void) {
    pthread_mutex_init(&lock, NULL);
    threads.count = 0;
    if (own) {
        pthread_mutex_init(&own->lock, NULL);
        threads.items[threads.count++] = own;
    }
    if (own && !sandbox_is_on()) {
        identify_own();
    }
}

static void create_key(void) {
    pthread_key_create(&exit_key, note_exit);
    fork_add_reset(reset_after_fork);
}

/* Returns it locked. */
static struct thread *acquire_slot(void) {
    ARRAY_FOR_EACH (thread, &threads) {
        pthread_mutex_lock(&(*thread)->lock);
        if ((*thread)->state == FREE) {
            return *thread;
        }
        pthread_mutex_unlock(&(*thread)->lock);
    }
    struct thread *thread = threads.count < MAX_THREADS ? calloc(1, sizeof *thread) : NULL;
    struct thread **slot = thread ? ARRAY_PUSH(&threads) : NULL;
    if (!slot) {
        free(thread);
        return NULL;
    }
    pthread_mutex_init(&thread->lock, NULL);
    pthread_mutex_lock(&thread->lock);
    *slot = thread;
    return thread;
}

/* A thread starts with the process's name, which setproctitle fills with arguments. */
static uint32_t name_own(void) {
    char name[16] = "";
    char title[sizeof name + 1];
    prctl(PR_GET_NAME, name);
    bool is_title = thread_own_id() == getpid() ||
                    (file_read_start("/proc/self/comm", title, sizeof title) &&
                     text_starts_with(title, name) && title[strlen(name)] == '\n');
    return names_number(is_title ? system_app_name() : name, -1);
}

static struct thread *lock_own(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (own) {
        pthread_mutex_lock(&own->lock);
    }
    if (own || is_left_out || sandbox_is_on()) {
        return own;
    }
    uint32_t name_number = name_own();
    pthread_once(&once, create_key);
    pthread_mutex_lock(&lock);
    own = acquire_slot();
    pthread_mutex_unlock(&lock);
    is_left_out = !own;
    if (own) {
        own->state = RUNNING;
        own->name = name_number;
        own->depths[SCOPE_OF_CPU] = 0;
        own->depths[SCOPE_OF_GL] = 0;
        identify_own();
        pthread_setspecific(exit_key, own);
    }
    return own;
}

void threads_note_context(unsigned number) {
    struct thread *thread = lock_own();
    if (thread) {
        charge_context(thread);
        thread->tally = tally_of_thread;
        thread->baseline.context = number;
        thread->baseline = read_tally(thread);
        pthread_mutex_unlock(&thread->lock);
    }
}

void threads_discard_calls(void) {
    struct thread *thread = lock_own();
    if (thread) {
        thread->baseline = read_tally(thread);
        pthread_mutex_unlock(&thread->lock);
    }
}

void threads_begin_scope(enum scope_kind kind, const char *name, int length) {
    uint32_t number = names_number(name, length);
    struct thread *thread = lock_own();
    if (!thread) {
        return;
    }
    size_t *depths = thread->depths;
    if (depths[kind] < THREAD_MAX_DEPTH) {
        size_t depth = MIN_OF(depths[!kind], THREAD_MAX_DEPTH) + depths[kind];
        thread->open[kind][depths[kind]] = (struct scope){number, depth, run_clock_ns()};
    }
    depths[kind]++;
    pthread_mutex_unlock(&thread->lock);
}

void threads_end_scope(enum scope_kind kind) {
    struct thread *thread = lock_own();
    if (!thread) {
        return;
    }
    if (thread->depths[kind] > 0) {
        /* Inner scopes end first, and must not crowd out those around them. */
        size_t depth = --thread->depths[kind];
        bool fits = depth < THREAD_MAX_DEPTH &&
                    thread->closed.count + thread->open[kind][depth].depth < THREAD_MAX_SCOPES;
        struct scope *scope = fits ? ARRAY_PUSH(&thread->closed) : NULL;
        thread->left_out += !scope;
        if (scope) {
            *scope = thread->open[kind][depth];
            scope->end_ns = run_clock_ns();
        }
    }
    pthread_mutex_unlock(&thread->lock);
}

static double take_cpu_ms(struct thread *thread) {
    struct timespec now = {0};
    int64_t last_ns = thread->cpu_ns;
    if (thread->state == RUNNING) {
        real_time_read(thread->cpu_clock, &now);
    }
    thread->cpu_ns = timespec_to_ns(&now);
    return last_ns && thread->cpu_ns ? ns_to_ms(thread->cpu_ns - last_ns) : UNKNOWN;
}

static void write_thread(struct entries *entries, struct thread *thread, uint64_t frame,
                         int64_t end_ns, bool knows_cpu) {
    charge_context(thread);
    double cpu_ms = take_cpu_ms(thread);
    cpu_ms = knows_cpu ? cpu_ms : UNKNOWN;
    if (!(cpu_ms > 0) && !thread->context_count && !thread->closed.count) {
        return;
    }
    entries_put(entries, frame);
    entries_put(entries, (uint64_t)thread->id);
    entries_put(entries, thread->name);
    entries_put_value(entries, COLUMN_MS, cpu_ms);
    entries_put(entries, thread->left_out);
    entries_put(entries, thread->context_count);
    for (size_t i = 0; i < thread->context_count; i++) {
        entries_put(entries, thread->contexts[i].context);
        entries_put(entries, thread->contexts[i].calls);
        entries_put(entries, thread->contexts[i].draws);
    }
    size_t kept = 0;
    ARRAY_FOR_EACH (scope, &thread->closed) {
        if (scope->end_ns > end_ns) {
            thread->closed.items[kept++] = *scope;
            continue;
        }
        entries_put(entries, scope->name);
        entries_put(entries, scope->depth);
        entries_put_ms(entries, ns_to_ms(end_ns - scope->start_ns));
        entries_put_ms(entries, ns_to_ms(scope->end_ns - scope->start_ns));
    }
    entries_close(entries, ENTRY_THREAD);
    thread->context_count = 0;
    thread->left_out = 0;
    thread->closed.count = kept;
}

void threads_write(struct entries *entries, uint64_t frame, int64_t end_ns, bool knows_cpu) {
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (each, &threads) {
        struct thread *thread = *each;
        pthread_mutex_lock(&thread->lock);
        write_thread(entries, thread, frame, end_ns, knows_cpu);
        thread->state = thread->state == ENDED && !thread->closed.count ? FREE : thread->state;
        pthread_mutex_unlock(&thread->lock);
    }
    pthread_mutex_unlock(&lock);
}
