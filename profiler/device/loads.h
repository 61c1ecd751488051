/* How busy the system says that the GPU is. */
#pragma once

#include "base/error.h"

enum {
    DEVICE_MAX_LOADS = 12
};

enum load_source {
    LOAD_SOURCE_NONE,
    LOAD_SOURCE_FDINFO, /* of this process; the others are of the whole GPU */
    LOAD_SOURCE_SYSFS,
    LOAD_SOURCE_NVML,
};

static inline const char *load_source_name(enum load_source source) {
    static const char *const names[] = {"", "fdinfo", "sysfs", "NVML"};
    return names[source];
}

struct device_loads {
    size_t count;
    struct device_load {
        enum load_source source;
        char name[24];
        double percent; /* may be UNKNOWN */
    } items[DEVICE_MAX_LOADS];
    enum load_source memory_source;
    double memory_bytes;
    const char *advice; /* on a source that is switched off; NULL for none */
};

static inline void device_loads_add(struct device_loads *loads, enum load_source source,
                                    const char *name, double percent) {
    if (loads->count < DEVICE_MAX_LOADS) {
        struct device_load *load = &loads->items[loads->count++];
        *load = (struct device_load){source, .percent = percent};
        text_format(load->name, sizeof load->name, "%s", name);
    }
}
