#include "profiler/device/sources.h"

#include "base/file.h"
#include "base/number.h"
#include "profiler/device/monitor.h"
#include "profiler/device/sensors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum counter_id gpu_load_id;
static enum load_source memory_source;

/* UNKNOWN without /proc. */
static double read_resident_bytes(void) {
    char text[128];
    const char *second =
        file_read_start("/proc/self/statm", text, sizeof text) ? strchr(text, ' ') : NULL;
    return second ? (double)strtoull(second, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : UNKNOWN;
}

static void sample_process(struct sample *sample, const struct counter_request *request) {
    if (request->is_poll_due && request->wants_process_memory) {
        sample_set(sample, COUNTER_RSS_BYTES, read_resident_bytes());
    }
}

static const struct counter_source process_source = {
    .name = "process",
    .sample = sample_process,
};

static void register_gpu_load(void) {
    static const struct counter gpu_load = {
        .name = "gpu_load_percent",
        .label = "system's GPU load",
        .unit = COUNTER_UNIT_PERCENT,
        .is_sparse = true,
        .is_level = true,
        .is_recorded_only = true,
    };
    gpu_load_id = counter_register(&gpu_load);
}

/* Where the system has several GPUs, none of their loads is taken for the app's. */
static double whole_gpu_load(const struct device_loads *loads) {
    double percent = UNKNOWN;
    size_t count = 0;
    for (size_t i = 0; i < loads->count; i++) {
        if (loads->items[i].source != LOAD_SOURCE_FDINFO) {
            percent = loads->items[i].percent;
            count++;
        }
    }
    return count == 1 ? percent : UNKNOWN;
}

static void sample_gpu(struct sample *sample, const struct counter_request *request) {
    if (!request->is_poll_due || !(request->wants_device || request->is_recording)) {
        return;
    }
    struct device_loads loads;
    device_monitor_read(request->renderer, request->has_nvml, &loads);
    memory_source = loads.memory_source;
    if (memory_source != LOAD_SOURCE_NONE) {
        sample_set(sample, COUNTER_DRIVER_BYTES, loads.memory_bytes);
    }
    if (request->is_recording) {
        sample_set(sample, gpu_load_id, whole_gpu_load(&loads));
    }
}

static const struct counter_source gpu_source = {
    .name = "gpu",
    .start = register_gpu_load,
    .sample = sample_gpu,
};

/* A recording's columns have this order. */
void device_add_counter_sources(void) {
    counter_source_add(&sensors_source);
    counter_source_add(&gpu_source);
    counter_source_add(&process_source);
}

enum load_source device_memory_source(void) {
    return memory_source;
}
