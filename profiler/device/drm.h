/* Loads from the kernel, for the DRM devices that this process has open. */
#pragma once

#include "base/array.h"
#include "profiler/device/loads.h"

/* A zeroed reader reads the real system. */
struct drm_reader {
    const char *root; /* what stands for "/" */
    ARRAY(struct drm_engine {
        uint64_t client;
        char name[24];
        uint64_t busy; /* the highest seen, since a counter may dip */
        uint64_t total_cycles;
        int64_t read_ns;
    })
    engines;
};

/* Adds the loads since the last reading, which are UNKNOWN at the first. */
void drm_read(struct drm_reader *reader, int64_t now_ns, struct device_loads *loads);
void drm_finish(struct drm_reader *reader);
