/* The time since the app first had a context, less the time spent frozen. For any thread. */
#pragma once

#include <stdint.h>

/* It stands at 0 until it is first started. */
void run_clock_start(void);
void run_clock_stop(void);
int64_t run_clock_ns(void);

/* What it showed at a real time since it was last started. */
int64_t run_clock_at(int64_t real_ns);
