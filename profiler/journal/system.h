/* What the kernel says of the machine. Both read files, so neither is for the render thread. */
#pragma once

#include "profiler/journal/entries.h"

/* Writes a system entry. */
void system_describe(struct entries *entries);

enum sensor {
    SENSOR_CPU_LOAD,
    SENSOR_CPU_MHZ,
    SENSOR_RAM_USED,
    SENSOR_SWAP_USED,
    SENSOR_GPU_LOAD, /* profiler/device has this one */
    SENSOR_COUNT,
};

void system_poll_sensors(void);

/* False if there has been no poll since the last time. */
bool system_take_sensors(double values[SENSOR_COUNT]);
