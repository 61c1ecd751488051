/* Stands for NVML on a machine with two GPUs, of which the second is 73% busy. */
#include <stdio.h>

struct utilization {
    unsigned gpu;
    unsigned memory;
};

static struct device {
    const char *name;
    struct utilization rates;
} devices[] = {{"Idle Card", {1, 2}}, {"Busy Card", {73, 20}}};

#pragma GCC visibility push(default)
int nvmlInit_v2(void);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct device **device);
int nvmlDeviceGetName(struct device *device, char *name, unsigned size);
int nvmlDeviceGetUtilizationRates(struct device *device, struct utilization *rates);
int nvmlDeviceGetMemoryInfo(struct device *device, unsigned long long *total_free_and_used);
#pragma GCC visibility pop

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = sizeof devices / sizeof *devices;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct device **device) {
    *device = &devices[index];
    return 0;
}

int nvmlDeviceGetName(struct device *device, char *name, unsigned size) {
    snprintf(name, size, "%s", device->name);
    return 0;
}

int nvmlDeviceGetUtilizationRates(struct device *device, struct utilization *rates) {
    *rates = device->rates;
    return 0;
}

int nvmlDeviceGetMemoryInfo(struct device *device, unsigned long long *total_free_and_used) {
    total_free_and_used[2] = (unsigned long long)device->rates.gpu << 20;
    return 0;
}
