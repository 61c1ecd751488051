/*
 * A thread that watches the presenting ones from outside. It empties the kernel's ring of samples,
 * and looks at a thread whose frame is overdue. It sends no signal, and never holds a thread up.
 */
#pragma once

#include "profiler/hitch/slow_frame.h"

/*
 * On a presenting thread, with the session's lock, as a frame begins. It is overdue after
 * `timeout_ns`. What was seen before `keep_from_ns` is of no frame that is still under way.
 */
void watchdog_begin_frame(int64_t began_ns, int64_t timeout_ns, int64_t keep_from_ns);

/*
 * Before that, for the frame that has ended: a zeroed one to fill in, with room for all its calls,
 * or NULL if too many are waiting. Once sent, it gets what was seen of it, and goes on to
 * profiler/hitch/analysis.h. Neither allocates.
 */
struct slow_frame *watchdog_reserve_frame(void);
void watchdog_send_frame(void);

/* Around a wait that is timed anyway. Both are safe in a signal handler, and keep errno. */
void watchdog_begin_wait(bool is_idle);
void watchdog_end_wait(bool was_idle);

/* Whether it holds no frame. If it does, it passes them on without delay. */
bool watchdog_flush(void);

/* Ends the thread and the analysis for good, and waits for that. */
void watchdog_stop(void);
