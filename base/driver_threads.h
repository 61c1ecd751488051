/*
 * The CPU time of the threads that a graphics driver has started. Helpers, such as Mesa's glthread,
 * do the work of the app's calls. The threads of a software renderer stand for the GPU instead.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* On a thread of the driver's, as it starts. */
void driver_threads_add_own(void);

bool driver_threads_include(pid_t id);
bool driver_threads_is_renderer(pid_t id);

/*
 * Tells the helpers from the rest, and finds the busy ones. Call it about twice a second, and first
 * after code_owner_scan.
 */
void driver_threads_poll(void);

/* Running totals. The first leaves out helpers that were all but idle at the last poll. */
int64_t driver_threads_helper_ns(void);
int64_t driver_threads_all_ns(void);
