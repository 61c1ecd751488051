#include "profiler/app_waits.h"

#include "base/code_owner.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/symbol.h"
#include "base/time_account.h"
#include "profiler/hitch/watchdog.h"

#include <stddef.h>

enum {
    /* Unless the main thread has waited for events in this time, no CPU clock is read. */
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
        event_loop.ended_ns = real_time_ns();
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
    wait->event_loop_ns = event_loop.sum_ns + (loop_began_ns ? wait->began_ns - loop_began_ns : 0);
    if (loop_began_ns || wait->began_ns - event_loop.ended_ns < EVENT_LOOP_TIMEOUT_NS) {
        wait->process_cpu_ns = real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    }
    signalled = NULL;
    awaited = condition;
}

struct app_wait app_wait_begin(enum app_wait_kind kind, const void *condition, const void *caller) {
    bool is_presenter = time_account_detail() != ACCOUNT_CLOSED && time_account_part() == PART_APP;
    bool is_event_loop = is_main_thread && kind == APP_WAITS_FOR_EVENTS && has_render_thread;
    if (kind == APP_WAITS_NOT || !(is_presenter || is_event_loop) || sandbox_is_on()) {
        return (struct app_wait){0};
    }
    enum code_owner owner = code_owner_of(caller);
    if (owner == CODE_OF_DRIVER && is_presenter) {
        time_account_enter(PART_GPU_WAIT);
        return (struct app_wait){.is_of_presenter = true};
    }
    /* XCB's own waits are for replies and buffers. Its wait for events has a hook of its own. */
    if (owner != CODE_OF_APP) {
        return (struct app_wait){0};
    }
    struct app_wait wait = {is_presenter, is_event_loop,
                            kind == APP_WAITS_FOR_THREAD && !is_main_thread, real_time_ns()};
    if (is_event_loop) {
        event_loop.began_ns = wait.began_ns;
    }
    if (wait.may_follow_event_loop) {
        begin_wait_for_thread(&wait, condition);
    }
    if (is_presenter) {
        time_account_enter(kind == APP_WAITS_FOR_EVENTS ? PART_IDLE : PART_BLOCKED);
        wait.kind = kind;
        wait.timed = slow_call_begin();
        watchdog_begin_wait(kind == APP_WAITS_FOR_EVENTS);
    }
    return wait;
}

/* A wait of the main thread's that is still going on has woken nobody, so it does not count. */
static int64_t find_idle_ns(const struct app_wait *wait) {
    int64_t idle_ns = event_loop.sum_ns - wait->event_loop_ns;
    if (idle_ns <= 0 || (awaited && signalled == awaited)) {
        return idle_ns;
    }
    if (!wait->process_cpu_ns || sandbox_is_on()) {
        return 0;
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
    if (!wait->is_of_presenter) {
        return;
    }
    int64_t idle_ns = wait->may_follow_event_loop ? find_idle_ns(wait) : 0;
    time_account_split(PART_APP, PART_IDLE, idle_ns);
    if (wait->kind == APP_WAITS_FOR_TIME || wait->kind == APP_WAITS_FOR_THREAD) {
        slow_call_end_wait(wait->timed,
                           wait->kind == APP_WAITS_FOR_TIME ? ACTIVITY_SLEEP : ACTIVITY_THREAD_WAIT,
                           idle_ns);
    }
    if (wait->kind != APP_WAITS_NOT) {
        watchdog_end_wait(wait->kind == APP_WAITS_FOR_EVENTS || idle_ns > 0);
    }
}
