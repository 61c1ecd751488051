/* Reading the small text files in /proc, /sys and /etc. */
#pragma once

#define KERNEL_CPUFREQ_FOLDER "/sys/devices/system/cpu/cpu0/cpufreq/"

struct kernel_field {
    char text[256];
};

/* The rest of the first line that starts with `key`, less separators and quotes; "" for none. */
struct kernel_field kernel_read_field(const char *path, const char *key);

/* UNKNOWN for none. The second gives bytes. */
double kernel_read_number(const char *path, const char *key);
double kernel_read_meminfo(const char *key);
