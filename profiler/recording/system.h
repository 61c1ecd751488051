/* What the kernel says of the machine. Describing and polling read files, which takes time. */
#pragma once

#include "profiler/recording/entries.h"

/* The name of the file that was run. An app's argv[0] and its title may hold its arguments. */
const char *system_app_name(void);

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
