#include "profiler/device/sensors.h"

#include "profiler/device/kernel_files.h"

#include <stdlib.h>

enum sensor {
    SENSOR_CPU_LOAD,
    SENSOR_CPU_MHZ,
    SENSOR_RAM_USED,
    SENSOR_SWAP_USED,
    SENSOR_COUNT,
};

#define POLLED .is_sparse = true, .is_level = true, .is_recorded_only = true

static const struct counter counters[SENSOR_COUNT] = {
    [SENSOR_CPU_LOAD] = {"cpu_load_percent", "system's CPU load", COUNTER_UNIT_PERCENT, POLLED},
    [SENSOR_CPU_MHZ] = {"cpu_mhz", "first core's MHz", COUNTER_UNIT_NUMBER, POLLED},
    [SENSOR_RAM_USED] = {"ram_used_bytes", "system's RAM in use", COUNTER_UNIT_BYTES, POLLED},
    [SENSOR_SWAP_USED] = {"swap_used_bytes", "system's swap in use", COUNTER_UNIT_BYTES, POLLED},
};

static enum counter_id ids[SENSOR_COUNT];
static _Atomic double values[SENSOR_COUNT];
static atomic_bool are_fresh;

/* Of all cores, since this thread's last poll. */
static double read_cpu_load(void) {
    enum {
        IDLE = 3,
        WAITING = 4,
        FIELDS = 8
    };
    static _Thread_local double last_total = UNKNOWN;
    static _Thread_local double last_idle;
    struct kernel_field field = kernel_read_field("/proc/stat", "cpu ");
    char *cursor = field.text;
    double total = 0;
    double idle = 0;
    for (int i = 0; i < FIELDS; i++) {
        double ticks = (double)strtoull(cursor, &cursor, 10);
        total += ticks;
        idle += i == IDLE || i == WAITING ? ticks : 0;
    }
    double load = total > last_total ? 1 - (idle - last_idle) / (total - last_total) : UNKNOWN;
    last_total = total;
    last_idle = idle;
    return 100 * load;
}

void sensors_poll(void) {
    values[SENSOR_CPU_LOAD] = read_cpu_load();
    values[SENSOR_CPU_MHZ] =
        kernel_read_number(KERNEL_CPUFREQ_FOLDER "scaling_cur_freq", "") / 1000;
    values[SENSOR_RAM_USED] = kernel_read_meminfo("MemTotal") - kernel_read_meminfo("MemAvailable");
    values[SENSOR_SWAP_USED] = kernel_read_meminfo("SwapTotal") - kernel_read_meminfo("SwapFree");
    are_fresh = true;
}

static void register_sensors(void) {
    for (size_t i = 0; i < SENSOR_COUNT; i++) {
        ids[i] = counter_register(&counters[i]);
    }
}

static void sample_sensors(struct sample *sample, const struct counter_request *request) {
    (void)request;
    if (!are_fresh || !atomic_exchange(&are_fresh, false)) {
        return;
    }
    for (size_t i = 0; i < SENSOR_COUNT; i++) {
        sample_set(sample, ids[i], values[i]);
    }
}

const struct counter_source sensors_source = {
    .name = "sensors",
    .start = register_sensors,
    .sample = sample_sensors,
};
