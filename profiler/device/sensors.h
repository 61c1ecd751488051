/* The source of the whole system's CPU load, clock and memory, which recordings hold. */
#pragma once

#include "profiler/counter_source.h"

extern const struct counter_source sensors_source;

/* The next frame's sample gets the result. It reads files, so keep it off the render thread. */
void sensors_poll(void);
