/*
 * A thread that watches the presenting ones from outside. It empties the kernel's ring of samples,
 * and looks at a thread whose frame is overdue. It sends no signal, and never holds a thread up.
 */
#pragma once

#include "profiler/hitch/slow_frame.h"

/*
 * On a presenting thread, as a frame begins. It is overdue after `timeout_ns`. What was seen before
 * `keep_from_ns` is of no frame that is still under way. `ended` may be NULL; if not, it gets what
 * was seen of it, and goes on to profiler/hitch/analysis.h.
 */
void watchdog_begin_frame(int64_t began_ns, int64_t timeout_ns, int64_t keep_from_ns,
                          struct slow_frame *ended);

/* Around a wait that is timed anyway. Both are safe in a signal handler, and keep errno. */
void watchdog_begin_wait(bool is_idle);
void watchdog_end_wait(bool was_idle);

/* Has it pass on the frames that it holds without delay. */
void watchdog_hurry(void);

/* Ends the thread for good, and waits for that. */
void watchdog_stop(void);
