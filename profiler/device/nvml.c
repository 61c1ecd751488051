#include "profiler/device/nvml.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"

#include <assert.h>
#include <string.h>

/* No distribution ships NVML's header without the CUDA toolkit. Each call returns 0 on success. */
struct utilization {
    unsigned gpu;
    unsigned memory;
};

struct memory {
    unsigned long long total;
    unsigned long long free;
    unsigned long long used;
};

static struct {
    int (*nvmlDeviceGetMemoryInfo)(void *device, struct memory *memory);
    int (*nvmlInit_v2)(void);
    int (*nvmlDeviceGetCount_v2)(unsigned *count);
    int (*nvmlDeviceGetHandleByIndex_v2)(unsigned index, void **device);
    int (*nvmlDeviceGetName)(void *device, char *name, unsigned size);
    int (*nvmlDeviceGetUtilizationRates)(void *device, struct utilization *rates);
} lib;

static unsigned device_count;

bool nvml_open(struct error *error) {
    static const struct symbol_slot slots[] = {
        SYMBOL_SLOT(nvmlInit_v2) SYMBOL_SLOT(nvmlDeviceGetCount_v2)
            SYMBOL_SLOT(nvmlDeviceGetHandleByIndex_v2) SYMBOL_SLOT(nvmlDeviceGetName)
                SYMBOL_SLOT(nvmlDeviceGetUtilizationRates) SYMBOL_SLOT(nvmlDeviceGetMemoryInfo)};
    return device_count > 0 ||
           (symbol_load_library("libnvidia-ml.so.1", slots, COUNT_OF(slots), error) &&
            ((lib.nvmlInit_v2() == 0 && lib.nvmlDeviceGetCount_v2(&device_count) == 0 &&
              device_count > 0) ||
             FAIL(error, "NVML finds no GPU")));
}

/* GL adds to the name: "NVIDIA H200/PCIe/SSE2". */
static bool could_be(void *device, const char *renderer) {
    char name[96] = "";
    return device_count == 1 || lib.nvmlDeviceGetName(device, name, sizeof name) != 0 ||
           strstr(renderer, name);
}

void nvml_read(const char *renderer, struct device_loads *loads) {
    assert(device_count > 0);
    int matches = 0;
    for (unsigned index = 0; index < device_count; index++) {
        void *device = NULL;
        if (lib.nvmlDeviceGetHandleByIndex_v2(index, &device) != 0 || !could_be(device, renderer)) {
            continue;
        }
        struct utilization rates = {0};
        bool is_read = lib.nvmlDeviceGetUtilizationRates(device, &rates) == 0;
        char name[24] = "whole GPU";
        if (device_count > 1) {
            text_format_more(name, sizeof name, " %u", index);
        }
        device_loads_add(loads, LOAD_SOURCE_NVML, name, is_read ? rates.gpu : UNKNOWN);
        struct memory memory = {0};
        if (lib.nvmlDeviceGetMemoryInfo(device, &memory) == 0) {
            loads->memory_source = LOAD_SOURCE_NVML;
            loads->memory_bytes = (double)memory.used;
        }
        matches++;
    }
    /* With several cards of the same name, it is not known which one the app uses. */
    if (matches > 1) {
        loads->memory_source = LOAD_SOURCE_NONE;
    }
}
