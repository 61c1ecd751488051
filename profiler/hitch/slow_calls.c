#include "profiler/hitch/slow_calls.h"

#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/spare_stack.h"
#include "base/symbol.h"
#include "base/time_account.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    /* A stack is taken for each such share of the time, and less often as a frame goes on. */
    MIN_TRACED_NS = 250 * NS_PER_US,
    TRACES_TO_DOUBLE = 16,
};

struct call_log {
    struct slow_call_totals totals;
    struct slow_call_totals at_present;
    struct stretch untraced[ACTIVITY_COUNT]; /* the short calls since the last stack of each */
    int64_t last_ended_ns;
    struct slow_call present;
    int64_t present_counted_ns;
    size_t traced_count;
    struct traced_call traced[MAX_TRACED_CALLS];
};

static THREAD_LOCAL struct call_log *own_log;
static THREAD_LOCAL struct call_log *open_log; /* NULL in the present, and while it is changed */
static pthread_key_t key;

static int64_t read_own_ns(void) {
    return time_account_ns(PART_DISTURBANCE) + time_account_ns(PART_FORCED_WAIT);
}

struct slow_call slow_call_begin(void) {
    return open_log ? (struct slow_call){real_time_ns(), read_own_ns()} : (struct slow_call){0};
}

static void take_stack(void *data) {
    struct traced_call *traced = data;
    traced->depth = unwinder_trace(traced->pcs);
}

static void trace(struct traced_call *traced) {
    if (!sandbox_keep_out()) {
        traced->depth = 0;
        return;
    }
    int app_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    spare_stack_run(take_stack, traced);
    pthread_setcancelstate(cancel_state, NULL);
    errno = app_errno;
    sandbox_let_in();
}

static void add(struct call_log *log, struct stretch call) {
    enum activity activity = call.activity;
    struct stretch *untraced = &log->untraced[activity];
    log->totals.ns[activity] += call.ns;
    log->last_ended_ns = call.ended_ns;
    int64_t in_frame_ns = log->totals.ns[activity] - log->at_present.ns[activity];
    int64_t min_ns = MIN_TRACED_NS + in_frame_ns / TRACES_TO_DOUBLE;
    if (call.ns < min_ns) {
        call.began_ns = untraced->ns ? untraced->began_ns : call.began_ns;
        call.is_several = untraced->ns > 0;
        call.ns += untraced->ns;
        *untraced = call.ns < min_ns ? call : (struct stretch){0};
    }
    if (call.ns >= min_ns) {
        struct traced_call *traced = &log->traced[log->traced_count++ % MAX_TRACED_CALLS];
        traced->stretch = call;
        trace(traced);
    }
}

/* A call inside another, as from a callback, leaves the outer one only the time after it. */
static void end(struct slow_call call, enum activity activity, const char *name, int64_t idle_ns) {
    struct call_log *log = open_log;
    if (!call.began_ns || !log) {
        return;
    }
    open_log = NULL;
    int64_t began_ns = MAX_OF(call.began_ns, log->last_ended_ns);
    int64_t ended_ns = real_time_ns();
    int64_t ns = ended_ns - began_ns - (read_own_ns() - call.own_ns) - idle_ns;
    add(log, (struct stretch){activity, name, began_ns, ended_ns, MAX_OF(ns, 0)});
    open_log = log;
}

void slow_call_end(struct slow_call call, enum activity activity, const char *name) {
    end(call, activity, name, 0);
}

void slow_call_end_wait(struct slow_call call, enum activity activity, int64_t idle_ns) {
    end(call, activity, "", idle_ns);
}

static void free_log(void *log) {
    own_log = NULL;
    open_log = NULL;
    free(log);
}

static void create_key(void) {
    pthread_key_create(&key, free_log);
}

void slow_calls_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!own_log) {
        pthread_once(&once, create_key);
        struct own_span span = own_time_begin(DISTURBED_BY_HUD_SETUP);
        unwinder_prepare();
        mappings_scan();
        own_time_end(span);
        own_log = calloc(1, sizeof *own_log);
        pthread_setspecific(key, own_log);
    }
}

void slow_calls_begin_present(void) {
    if (own_log) {
        own_log->present = slow_call_begin();
        own_log->present_counted_ns = 0;
    }
    open_log = NULL;
}

static struct stretch measure_present(const struct call_log *log) {
    int64_t now_ns = real_time_ns();
    int64_t ns = now_ns - log->present.began_ns - (read_own_ns() - log->present.own_ns);
    return (struct stretch){ACTIVITY_PRESENT, "", log->present.began_ns, now_ns,
                            log->present.began_ns ? MAX_OF(ns, 0) : 0};
}

void slow_calls_count_present(void) {
    struct call_log *log = own_log;
    if (log) {
        int64_t ns = measure_present(log).ns;
        log->totals.ns[ACTIVITY_PRESENT] += ns - log->present_counted_ns;
        log->present_counted_ns = ns;
    }
}

void slow_calls_end_present(void) {
    struct call_log *log = own_log;
    slow_calls_count_present();
    if (log) {
        /* It lies inside the frames of the thread's other surfaces, and ends inside the next. */
        struct traced_call *traced = &log->traced[log->traced_count++ % MAX_TRACED_CALLS];
        traced->stretch = measure_present(log);
        traced->depth = 0;
        /* Where a timed call ends the frames, the next frame gets only the rest of it. */
        log->last_ended_ns = traced->stretch.ended_ns;
        log->at_present = log->totals;
        for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
            log->untraced[activity].ns = 0;
        }
    }
    open_log = log;
}

struct slow_call_totals slow_calls_read(void) {
    struct slow_call_totals totals = own_log ? own_log->totals : (struct slow_call_totals){0};
    totals.disturbance_ns = time_account_ns(PART_DISTURBANCE);
    totals.forced_wait_ns = time_account_ns(PART_FORCED_WAIT);
    return totals;
}

static bool lies_in_call(const struct slow_frame *frame, struct own_stretch own) {
    ARRAY_FOR_EACH (call, &frame->calls) {
        if (own.began_ns >= call->stretch.began_ns && own.ended_ns <= call->stretch.ended_ns) {
            return true;
        }
    }
    return false;
}

static void copy_own_work(struct slow_frame *frame) {
    for (size_t i = 0; i < ACCOUNT_OWN_STRETCHES; i++) {
        struct own_stretch own = time_account_own_stretch(i);
        struct traced_call *copy = own.ended_ns > frame->began_ns && !lies_in_call(frame, own)
                                       ? ARRAY_PUSH(&frame->calls)
                                       : NULL;
        if (copy) {
            copy->stretch = (struct stretch){ACTIVITY_UNKNOWN, "", own.began_ns, own.ended_ns};
        }
    }
}

void slow_calls_copy(struct slow_frame *frame) {
    const struct call_log *log = own_log;
    if (!log) {
        return;
    }
    for (size_t i = log->traced_count - MIN_OF(log->traced_count, MAX_TRACED_CALLS);
         i < log->traced_count; i++) {
        const struct traced_call *traced = &log->traced[i % MAX_TRACED_CALLS];
        struct traced_call *copy =
            traced->stretch.ended_ns > frame->began_ns ? ARRAY_PUSH(&frame->calls) : NULL;
        if (copy) {
            struct stretch *stretch = &copy->stretch;
            *copy = *traced;
            stretch->began_ns = MAX_OF(stretch->began_ns, frame->began_ns);
            stretch->ns = MIN_OF(stretch->ns, stretch->ended_ns - stretch->began_ns);
        }
    }
    struct traced_call *present = ARRAY_PUSH(&frame->calls);
    if (present) {
        present->stretch = measure_present(log);
        trace(present);
    }
    copy_own_work(frame);
}
