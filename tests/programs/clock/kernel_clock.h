/* The kernel's own time, which vhud cannot alter: the call goes straight to libc. */
#pragma once

#include <dlfcn.h>
#include <stdint.h>
#include <time.h>

#ifdef __USE_TIME_BITS64
#define KERNEL_CLOCK_READER (sizeof(long) == 4 ? "__clock_gettime64" : "clock_gettime")
#else
#define KERNEL_CLOCK_READER "clock_gettime"
#endif

static inline int64_t kernel_ns(clockid_t clock) {
    static _Thread_local int (*read_clock)(clockid_t clock, struct timespec * time);
    if (!read_clock) {
        read_clock = dlsym(dlopen("libc.so.6", RTLD_LAZY), KERNEL_CLOCK_READER);
    }
    struct timespec now;
    read_clock(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline void kernel_usleep(unsigned length_us) {
    static _Thread_local int (*sleep_for)(unsigned length_us);
    if (!sleep_for) {
        sleep_for = dlsym(dlopen("libc.so.6", RTLD_LAZY), "usleep");
    }
    sleep_for(length_us);
}
