#include "base/driver_threads.h"

#include "base/array.h"
#include "base/file.h"
#include "base/fork.h"
#include "base/real_time.h"
#include "base/text.h"
#include "base/thread.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAX_THREADS = 256,
    RUN_TIME_PER_BUSY_TIME = 200,
};

enum thread_kind {
    THREAD_NONE,
    THREAD_STARTING,
    THREAD_UNREAD, /* it names itself only after it has started */
    THREAD_OF_QUEUE,
    THREAD_OTHER,
};

static struct driver_thread {
    _Atomic(enum thread_kind) kind;
    pid_t id;
    _Atomic clockid_t clock;
    atomic_bool is_busy_helper;
    _Atomic int64_t cpu_ns;
    int64_t polled_cpu_ns;
} threads[MAX_THREADS];

static atomic_size_t used; /* no slot beyond these has ever been taken */
static _Atomic int64_t helper_ns;
static _Atomic int64_t all_ns;
static bool renders_in_software;

static void reset_in_child(void) {
    memset(threads, 0, used * sizeof *threads);
    used = 0;
}

void driver_threads_add_own(void) {
    fork_add_hook_reset(reset_in_child);
    for (size_t i = 0; i < MAX_THREADS; i++) {
        struct driver_thread *thread = &threads[i];
        enum thread_kind none = THREAD_NONE;
        if (!atomic_compare_exchange_strong(&thread->kind, &none, THREAD_STARTING)) {
            continue;
        }
        clockid_t clock;
        pthread_getcpuclockid(pthread_self(), &clock);
        thread->id = thread_own_id();
        thread->clock = clock;
        thread->cpu_ns = 0;
        thread->polled_cpu_ns = 0;
        thread->kind = THREAD_UNREAD;
        for (size_t seen = used; seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1);) {
        }
        return;
    }
}

bool driver_threads_include(pid_t id) {
    for (size_t i = 0; i < used; i++) {
        if (threads[i].kind >= THREAD_UNREAD && threads[i].id == id) {
            return true;
        }
    }
    return false;
}

/* False if the thread has ended. */
static bool read_clock(struct driver_thread *thread) {
    struct timespec time;
    if (real_time_read(thread->clock, &time) != 0) {
        return false;
    }
    int64_t ns = timespec_to_ns(&time) - atomic_exchange(&thread->cpu_ns, timespec_to_ns(&time));
    all_ns += ns;
    helper_ns += thread->is_busy_helper ? ns : 0;
    return true;
}

/* Mesa calls the threads of its work queues PROCESS:QUEUE. */
static void read_name(struct driver_thread *thread) {
    char path[48];
    char name[32] = "";
    file_read_start(text_format(path, sizeof path, "/proc/self/task/%d/comm", thread->id), name,
                    sizeof name);
    renders_in_software |= text_starts_with(name, "llvmpipe-");
    thread->kind = strchr(name, ':') ? THREAD_OF_QUEUE : THREAD_OTHER;
}

void driver_threads_poll(void) {
    static int64_t polled_ns;
    int64_t now_ns = real_time_ns();
    int64_t min_busy_ns = polled_ns ? (now_ns - polled_ns) / RUN_TIME_PER_BUSY_TIME : 0;
    polled_ns = now_ns;
    for (size_t i = 0; i < used; i++) {
        if (threads[i].kind == THREAD_UNREAD) {
            read_name(&threads[i]);
        }
    }
    for (struct driver_thread *thread = threads; thread < threads + used; thread++) {
        if (thread->kind <= THREAD_UNREAD) {
            continue;
        }
        bool is_alive = read_clock(thread);
        bool is_helper = thread->kind == THREAD_OF_QUEUE || !renders_in_software;
        thread->is_busy_helper =
            is_alive && is_helper && thread->cpu_ns - thread->polled_cpu_ns >= min_busy_ns;
        thread->polled_cpu_ns = thread->cpu_ns;
        thread->kind = is_alive ? thread->kind : THREAD_NONE;
    }
}

int64_t driver_threads_helper_ns(void) {
    for (size_t i = 0; i < used; i++) {
        if (threads[i].is_busy_helper) {
            read_clock(&threads[i]);
        }
    }
    return helper_ns;
}

int64_t driver_threads_all_ns(void) {
    for (size_t i = 0; i < used; i++) {
        if (threads[i].kind >= THREAD_UNREAD) {
            read_clock(&threads[i]);
        }
    }
    return all_ns;
}
