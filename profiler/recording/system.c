#include "profiler/recording/system.h"

#include "base/file.h"
#include "base/number.h"
#include "profiler/device/kernel_files.h"

#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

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
    struct kernel_field cpu = kernel_read_field("/proc/cpuinfo", "model name");
    put(entries, "app", system_app_name());
    put_number(entries, "pid", getpid());
    put(entries, "os", kernel_read_field("/etc/os-release", "PRETTY_NAME").text);
    put(entries, "kernel", kernel.release);
    put(entries, "cpu", cpu.text[0] ? cpu.text : kernel.machine);
    put_number(entries, "cores", (double)sysconf(_SC_NPROCESSORS_ONLN));
    put(entries, "governor", kernel_read_field(KERNEL_CPUFREQ_FOLDER "scaling_governor", "").text);
    put_number(entries, "ram_bytes", kernel_read_meminfo("MemTotal"));
    put(entries, "vhud", VHUD_VERSION);
    entries_close(entries, ENTRY_SYSTEM);
}
