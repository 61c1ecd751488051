#include "profiler/hitch/watchdog.h"

#include "base/fork.h"
#include "base/number.h"
#include "base/sandbox.h"
#include "base/symbol.h"
#include "base/thread.h"
#include "base/wakeup.h"
#include "profiler/hitch/analysis.h"
#include "profiler/hitch/observer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 8,
    MAX_SENT_FRAMES = 16,
    MIN_POLL_NS = 2 * NS_PER_MS,
    MIN_WAKE_NS = 5 * NS_PER_MS,  /* while no frame is overdue */
    MAX_WAKE_NS = 20 * NS_PER_MS, /* well before the ring is full */
    MAX_IDLE_WAKE_NS = 500 * NS_PER_MS,
    POLLS_TO_DOUBLE = 8,
    GIVE_UP_S = 60, /* on a thread that has stopped presenting */
};

struct sent_frame {
    struct slow_frame frame;
    struct traced_call calls[MAX_CALLS_OF_FRAME];
};

struct watched {
    _Atomic pid_t id; /* 0 for a free slot */
    _Atomic int64_t due_ns;
    _Atomic int64_t keep_from_ns;
    atomic_bool is_waiting;
    atomic_bool is_idle;     /* while it waits */
    struct sent_frame *sent; /* a ring, whose pages are mostly never touched */
    atomic_size_t sent_count;
    atomic_size_t passed_count;

    /* The watchdog's own */
    bool is_observed;
    struct observer observer;
};

static struct {
    struct watched threads[MAX_THREADS];
    struct wakeup wakeup;
    atomic_bool sleeps_long;
    atomic_bool is_stopped;
    bool has_thread;
    pthread_t thread;
} state;

static THREAD_LOCAL struct watched *own;

static void reset_in_child(void) {
    memset(&state, 0, sizeof state);
    own = NULL;
}

static void pass_frames_on(struct watched *watched) {
    for (; watched->passed_count != watched->sent_count; watched->passed_count++) {
        struct slow_frame *frame =
            slow_frame_copy(&watched->sent[watched->passed_count % MAX_SENT_FRAMES].frame);
        if (frame && watched->is_observed) {
            observer_report(&watched->observer, frame);
        }
        if (frame) {
            analysis_add(frame);
        }
    }
}

static void stop_observing(struct watched *watched) {
    pass_frames_on(watched);
    if (watched->is_observed) {
        observer_finish(&watched->observer);
    }
    watched->is_observed = false;
}

/* Returns how soon it needs the next visit. */
static int64_t visit(struct watched *watched) {
    /* Before the frames are taken, since a thread hands a frame over before it moves this on. */
    int64_t keep_from_ns = watched->keep_from_ns;
    int64_t due_ns = watched->due_ns;
    pass_frames_on(watched);
    int64_t late_ns = real_time_ns() - due_ns;
    if (late_ns > GIVE_UP_S * NS_PER_SECOND && !watched->is_waiting) {
        stop_observing(watched);
        return MAX_IDLE_WAKE_NS;
    }
    if (!watched->is_observed) {
        observer_start(&watched->observer, watched->id);
        watched->is_observed = true;
    }
    observer_keep_from(&watched->observer, keep_from_ns);
    if (late_ns < 0) {
        return CLAMP(-late_ns, MIN_WAKE_NS, MAX_WAKE_NS);
    }
    bool is_waiting = watched->is_waiting;
    if (!is_waiting || (!watched->is_idle && late_ns < NS_PER_SECOND)) {
        observer_look(&watched->observer, due_ns, is_waiting);
    }
    return is_waiting ? MIN_OF(MIN_POLL_NS + late_ns, MAX_IDLE_WAKE_NS)
                      : MIN_OF(MIN_POLL_NS + late_ns / POLLS_TO_DOUBLE, MAX_WAKE_NS);
}

static void forget_ended_threads(void) {
    for (struct watched *watched = state.threads; watched < state.threads + MAX_THREADS;
         watched++) {
        if (watched->id && !thread_exists(watched->id)) {
            stop_observing(watched);
            watched->id = 0;
        }
    }
}

static void *watch(void *unused) {
    thread_leave_descriptors();
    for (int64_t checked_ns = real_time_ns(); !state.is_stopped;) {
        int64_t sleep_ns = MAX_IDLE_WAKE_NS;
        for (struct watched *watched = state.threads; watched < state.threads + MAX_THREADS;
             watched++) {
            int64_t next_ns = watched->id ? visit(watched) : sleep_ns;
            sleep_ns = MIN_OF(sleep_ns, next_ns);
        }
        if (real_time_ns() - checked_ns >= MAX_IDLE_WAKE_NS) {
            checked_ns = real_time_ns();
            forget_ended_threads();
            if (thread_app_has_ended()) {
                break;
            }
        }
        state.sleeps_long = sleep_ns > MAX_WAKE_NS;
        wakeup_wait(&state.wakeup, sleep_ns);
        state.sleeps_long = false;
    }
    for (struct watched *watched = state.threads; watched < state.threads + MAX_THREADS;
         watched++) {
        stop_observing(watched);
    }
    state.is_stopped = true;
    analysis_stop();
    return unused;
}

/*
 * A process's last thread runs its exit handlers and flushes its streams. That must not be the
 * watchdog, which lacks the app's descriptors, so this thread outlives it.
 */
static void *analyse_and_outlive(void *unused) {
    pthread_t watchdog;
    if (thread_start(&watchdog, "watchdog", watch, NULL)) {
        analysis_run();
        pthread_join(watchdog, NULL);
    }
    state.is_stopped = true;
    return unused;
}

static struct watched *claim_slot(int64_t due_ns) {
    for (struct watched *watched = state.threads; watched < state.threads + MAX_THREADS;
         watched++) {
        if (!watched->id) {
            watched->sent =
                watched->sent ? watched->sent : calloc(MAX_SENT_FRAMES, sizeof *watched->sent);
            watched->is_waiting = true;
            watched->due_ns = due_ns;
            watched->id = thread_own_id();
            return watched;
        }
    }
    return NULL;
}

static void wake_from_long_sleep(void) {
    if (state.sleeps_long && sandbox_keep_out()) {
        wakeup_send(&state.wakeup);
        sandbox_let_in();
    }
}

void watchdog_begin_frame(int64_t began_ns, int64_t timeout_ns, int64_t keep_from_ns) {
    own = own ? own : claim_slot(began_ns + timeout_ns);
    if (!state.has_thread && !state.is_stopped) {
        fork_add_reset(reset_in_child);
        state.has_thread = thread_start(&state.thread, "hitches", analyse_and_outlive, NULL);
        state.is_stopped = !state.has_thread;
    }
    if (own) {
        own->due_ns = began_ns + timeout_ns;
        own->keep_from_ns = keep_from_ns;
        wake_from_long_sleep();
    }
}

struct slow_frame *watchdog_reserve_frame(void) {
    if (!own || !own->sent || state.is_stopped ||
        own->sent_count - own->passed_count == MAX_SENT_FRAMES) {
        return NULL;
    }
    struct sent_frame *sent = &own->sent[own->sent_count % MAX_SENT_FRAMES];
    sent->frame = (struct slow_frame){.calls = {sent->calls, 0, COUNT_OF(sent->calls)}};
    return &sent->frame;
}

void watchdog_send_frame(void) {
    own->sent_count++;
}

void watchdog_begin_wait(bool is_idle) {
    if (own) {
        atomic_store_explicit(&own->is_idle, is_idle, memory_order_relaxed);
        atomic_store_explicit(&own->is_waiting, true, memory_order_relaxed);
    }
}

void watchdog_end_wait(bool was_idle) {
    if (own) {
        int64_t due_ns = was_idle ? real_time_ns() + MIN_POLL_NS : 0;
        if (due_ns > own->due_ns) {
            own->due_ns = due_ns;
        }
        own->is_waiting = false;
        wake_from_long_sleep();
    }
}

bool watchdog_flush(void) {
    for (struct watched *watched = state.threads;
         !state.is_stopped && watched < state.threads + MAX_THREADS; watched++) {
        if (watched->passed_count != watched->sent_count) {
            wakeup_send(&state.wakeup);
            return false;
        }
    }
    return true;
}

void watchdog_stop(void) {
    state.is_stopped = true;
    if (state.has_thread && !fork_skipped_resets()) {
        wakeup_send(&state.wakeup);
        pthread_join(state.thread, NULL);
        state.has_thread = false;
    }
}
