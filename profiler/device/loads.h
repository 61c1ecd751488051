/* How busy the system says that the GPU is. */
#pragma once

#include "base/error.h"

enum {
    DEVICE_MAX_LOADS = 12
};

struct device_loads {
    size_t count;
    struct device_load {
        const char *source; /* "fdinfo" is of this process; "sysfs" and "NVML", of all */
        char name[24];
        double percent; /* may be UNKNOWN */
    } items[DEVICE_MAX_LOADS];
    const char *memory_source; /* as above; NULL where none reports it */
    double memory_bytes;
    const char *advice; /* on a source that is switched off; NULL for none */
};

static inline void device_loads_add(struct device_loads *loads, const char *source,
                                    const char *name, double percent) {
    if (loads->count < DEVICE_MAX_LOADS) {
        struct device_load *load = &loads->items[loads->count++];
        *load = (struct device_load){source, .percent = percent};
        text_format(load->name, sizeof load->name, "%s", name);
    }
}
