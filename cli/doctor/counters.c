#include "cli/doctor/checks.h"

#include "base/real_time.h"
#include "profiler/device/drm.h"
#include "profiler/device/nvml.h"

#include <stdio.h>

static bool has_source(const struct device_loads *loads, enum load_source source) {
    for (size_t i = 0; i < loads->count; i++) {
        if (loads->items[i].source == source) {
            return true;
        }
    }
    return false;
}

static void check_drm(void) {
    struct drm_reader reader = {0};
    struct device_loads loads = {0};
    drm_read(&reader, real_time_ns(), &loads);
    if (loads.advice) {
        doctor_say(CHECK_PROBLEM, "DRM fdinfo", "%s", loads.advice);
    } else if (reader.engines.count > 0) {
        doctor_say(CHECK_OK, "DRM fdinfo", "has the engine '%s'", reader.engines.items[0].name);
    } else {
        doctor_say(CHECK_ABSENT, "DRM fdinfo", "this driver reports no engine times");
    }
    doctor_say(has_source(&loads, LOAD_SOURCE_SYSFS) ? CHECK_OK : CHECK_ABSENT, "sysfs",
               "gpu_busy_percent, from amdgpu");
    drm_finish(&reader);
}

bool doctor_check_counters(void) {
    struct error error;
    for (const struct doctor_ops *const *api = doctor_apis; *api; api++) {
        (*api)->check_counters();
    }
    puts("  Sources of the measured load:");
    check_drm();
    doctor_say(nvml_open(&error) ? CHECK_OK : CHECK_ABSENT, "NVML",
               "libnvidia-ml.so.1, from NVIDIA's driver");
    return true;
}
