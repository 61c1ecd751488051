#include "profiler/app_waits.h"

#include "base/code_owner.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/symbol.h"
#include "base/time_account.h"

#include <stddef.h>

enum {
    /* A main thread that has not waited for events in this time is no event loop. */
    EVENT_LOOP_TIMEOUT_NS = NS_PER_SECOND,
};

static THREAD_LOCAL bool is_main_thread;
static atomic_bool has_render_thread;

/* The main thread's waits for events */
static struct {
    _Atomic int64_t began_ns; /* 0 between them */
    _Atomic int64_t ended_ns;
    _Atomic int64_t sum_ns; /* of those that have ended */
} event_loop;

/* What a render thread last waited on, and whether the main thread has signalled that since. */
static _Atomic(const void *) awaited;
static _Atomic(const void *) signalled;

__attribute__((constructor)) static void note_main_thread(void) {
    is_main_thread = true;
}

void app_waits_note_presenter(void) {
    if (!is_main_thread && !has_render_thread) {
        has_render_thread = true;
    }
}

void app_waits_note_signal(const void *condition) {
    if (is_main_thread && atomic_load_explicit(&awaited, memory_order_relaxed) == condition) {
        signalled = condition;
    }
}

static void begin_wait_for_thread(struct app_wait *wait, const void *condition) {
    int64_t loop_began_ns = event_loop.began_ns;
    if (is_main_thread ||
        (!loop_began_ns && wait->began_ns - event_loop.ended_ns > EVENT_LOOP_TIMEOUT_NS)) {
        wait->kind = APP_WAITS_FOR_TIME;
        return;
    }
    wait->event_loop_ns = event_loop.sum_ns + (loop_began_ns ? wait->began_ns - loop_began_ns : 0);
    wait->process_cpu_ns = real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    signalled = NULL;
    awaited = condition;
}

struct app_wait app_wait_begin(enum app_wait_kind kind, const void *condition, const void *caller) {
    struct app_wait wait = {
        .kind = kind,
        .is_of_presenter =
            time_account_detail() != ACCOUNT_CLOSED && time_account_part() == PART_APP,
        .is_of_event_loop = is_main_thread && kind == APP_WAITS_FOR_EVENTS && has_render_thread,
    };
    /* XCB's own waits are for replies and buffers. Its wait for events has a hook of its own. */
    if (kind == APP_WAITS_NOT || !(wait.is_of_presenter || wait.is_of_event_loop) ||
        sandbox_is_on() || code_owner_of(caller) != CODE_OF_APP) {
        return (struct app_wait){APP_WAITS_NOT};
    }
    wait.began_ns = real_time_ns();
    if (wait.is_of_event_loop) {
        event_loop.began_ns = wait.began_ns;
    }
    if (kind == APP_WAITS_FOR_THREAD) {
        begin_wait_for_thread(&wait, condition);
    }
    if (wait.is_of_presenter) {
        time_account_enter(kind == APP_WAITS_FOR_EVENTS ? PART_IDLE : PART_BLOCKED);
    }
    return wait;
}

/* A wait of the main thread's that is still going on has woken nobody, so it does not count. */
static int64_t find_idle_ns(const struct app_wait *wait) {
    int64_t idle_ns = event_loop.sum_ns - wait->event_loop_ns;
    if (idle_ns <= 0 || (awaited && signalled == awaited) || sandbox_is_on()) {
        return idle_ns;
    }
    /* Some other thread ended the wait. If the process was busy meanwhile, that was the cause. */
    int64_t busy_ns = real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID) - wait->process_cpu_ns;
    return 2 * busy_ns < real_time_ns() - wait->began_ns ? idle_ns : 0;
}

void app_wait_end(const struct app_wait *wait) {
    if (wait->is_of_event_loop) {
        int64_t now_ns = real_time_ns();
        event_loop.began_ns = 0;
        event_loop.ended_ns = now_ns;
        event_loop.sum_ns += now_ns - wait->began_ns;
    }
    if (wait->is_of_presenter) {
        time_account_split(PART_APP, PART_IDLE,
                           wait->kind == APP_WAITS_FOR_THREAD ? find_idle_ns(wait) : 0);
    }
}
