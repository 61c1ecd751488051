/*
 * Charging waits in libc to a frame: the app's as idle or as blocked, and the driver's to the GPU.
 *
 * A wait for events is idle. A toolkit's render thread waits on a condition instead, while the main
 * thread waits for the events, so that wait is idle for as long as the main thread was. All of this
 * is safe in a signal handler, and keeps errno.
 */
#pragma once

#include "profiler/hitch/slow_calls.h"

enum app_wait_kind {
    APP_WAITS_NOT, /* such as a poll with no timeout */
    APP_WAITS_FOR_TIME,
    APP_WAITS_FOR_EVENTS,
    APP_WAITS_FOR_THREAD,
};

/* A zeroed one concerns no frame. */
struct app_wait {
    bool is_of_presenter;
    bool is_of_event_loop; /* another thread's frames may be waiting for this one */
    bool may_follow_event_loop;
    int64_t began_ns;
    int64_t event_loop_ns;
    int64_t process_cpu_ns;
    enum app_wait_kind kind; /* of a presenter's own wait */
    struct slow_call timed;
};

/* `condition` is the condition variable that is waited on, or NULL. */
struct app_wait app_wait_begin(enum app_wait_kind kind, const void *condition, const void *caller);
void app_wait_end(const struct app_wait *wait);

/* In a hook: the wait lasts until the end of the block. */
#define APP_WAIT(kind, condition)                                                                  \
    struct app_wait app_wait __attribute__((cleanup(app_wait_end), unused)) =                      \
        app_wait_begin(kind, condition, __builtin_return_address(0))

/* Before a condition variable is signalled. */
void app_waits_note_signal(const void *condition);

/* As a frame begins on this thread. */
void app_waits_note_presenter(void);
