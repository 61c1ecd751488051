/* Device loads, polled by a thread that runs only while they are asked for. */
#pragma once

#include "profiler/device/loads.h"

/* The latest, without waiting. A stale one is UNKNOWN. Only from one thread at a time. */
void device_monitor_read(const char *renderer, bool has_nvml, struct device_loads *loads);

/* Stops it permanently. The thread has ended when this returns. */
void device_monitor_stop(void);
