/* Loads from NVIDIA's management library. It may take long, so keep it off the render thread. */
#pragma once

#include "profiler/device/loads.h"

/* Loads the library at the first call. Only from one thread at a time. */
bool nvml_open(struct error *error);

/* Adds a load for each GPU that `renderer` could be. */
void nvml_read(const char *renderer, struct device_loads *loads);
