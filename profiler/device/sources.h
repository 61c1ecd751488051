/* The counters that the system gives: its sensors, the GPU's load and memory, and the RSS. */
#pragma once

#include "profiler/device/loads.h"

/* Before a recording starts, since a file declares its columns first. */
void device_add_counter_sources(void);

/* Where COUNTER_DRIVER_BYTES last came from. For the thread that samples. */
enum load_source device_memory_source(void);
