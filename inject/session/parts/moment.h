/* A moment on the presenting thread, by three clocks. */
#pragma once

#include "base/real_time.h"

struct moment {
    int64_t real_ns;
    int64_t thread_ns;
    int64_t process_ns;
};

/* Leaves the process's clock at 0, since reading it takes a time that grows with the threads. */
static inline struct moment moment_of_thread(void) {
    return (struct moment){real_time_ns(), real_time_read_ns(CLOCK_THREAD_CPUTIME_ID)};
}

static inline struct moment moment_now(void) {
    struct moment now = moment_of_thread();
    now.process_ns = real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    return now;
}
