#include "profiler/recording/system.h"

#include "base/file.h"
#include "base/number.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

#define CPU_FOLDER "/sys/devices/system/cpu/cpu0/cpufreq/"

struct field {
    char text[256];
};

/* The rest of the first line that starts with `key`, less separators and quotes; "" for none. */
static struct field read_field(const char *path, const char *key) {
    struct field field = {""};
    char contents[4096];
    file_read_start(path, contents, sizeof contents);
    const char *line = contents;
    while (line && !text_starts_with(line, key)) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (line) {
        const char *value = line + strlen(key) + strspn(line + strlen(key), " \t:=\"");
        text_format(field.text, sizeof field.text, "%.*s", (int)strcspn(value, "\"\n"), value);
    }
    return field;
}

static double read_number(const char *path, const char *key) {
    struct field field = read_field(path, key);
    return field.text[0] ? (double)strtoull(field.text, NULL, 10) : UNKNOWN;
}

static double read_memory(const char *key) {
    return read_number("/proc/meminfo", key) * 1024;
}

static void put(struct entries *entries, const char *key, const char *value) {
    if (*value) {
        entries_put_text(entries, key);
        entries_put_text(entries, value);
    }
}

static void put_number(struct entries *entries, const char *key, double value) {
    char text[32];
    put(entries, key, value >= 0 ? text_format(text, sizeof text, "%.0f", value) : "");
}

const char *system_app_name(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the pointer over as a number. */
    const char *path = (const char *)getauxval(AT_EXECFN);
    return path ? file_name_part(path) : "";
}

void system_describe(struct entries *entries) {
    struct utsname kernel = {0};
    uname(&kernel);
    struct field cpu = read_field("/proc/cpuinfo", "model name");
    put(entries, "app", system_app_name());
    put_number(entries, "pid", getpid());
    put(entries, "os", read_field("/etc/os-release", "PRETTY_NAME").text);
    put(entries, "kernel", kernel.release);
    put(entries, "cpu", cpu.text[0] ? cpu.text : kernel.machine);
    put_number(entries, "cores", (double)sysconf(_SC_NPROCESSORS_ONLN));
    put(entries, "governor", read_field(CPU_FOLDER "scaling_governor", "").text);
    put_number(entries, "ram_bytes", read_memory("MemTotal"));
    put(entries, "vhud", VHUD_VERSION);
    entries_close(entries, ENTRY_SYSTEM);
}

static _Atomic double sensors[SENSOR_COUNT];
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
    struct field field = read_field("/proc/stat", "cpu ");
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

void system_poll_sensors(void) {
    sensors[SENSOR_CPU_LOAD] = read_cpu_load();
    sensors[SENSOR_CPU_MHZ] = read_number(CPU_FOLDER "scaling_cur_freq", "") / 1000;
    sensors[SENSOR_RAM_USED] = read_memory("MemTotal") - read_memory("MemAvailable");
    sensors[SENSOR_SWAP_USED] = read_memory("SwapTotal") - read_memory("SwapFree");
    sensors[SENSOR_GPU_LOAD] = UNKNOWN;
    are_fresh = true;
}

bool system_take_sensors(double values[SENSOR_COUNT]) {
    if (!atomic_exchange(&are_fresh, false)) {
        return false;
    }
    for (size_t i = 0; i < SENSOR_COUNT; i++) {
        values[i] = sensors[i];
    }
    return true;
}
