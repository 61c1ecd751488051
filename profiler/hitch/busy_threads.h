/* Which other threads work while the presenting one waits. */
#pragma once

#include "base/array.h"

#include <stdint.h>
#include <sys/types.h>

enum {
    THREAD_NAME_SIZE = 16
};

/* Times of CPU work between the first look and the last. */
struct busy_summary {
    int64_t watched_ns;
    int64_t
        renderer_ns;   /* of the busiest thread of a software renderer, which stands for the GPU */
    int64_t driver_ns; /* of the driver's busiest other thread */
    int64_t app_ns;    /* of the app's busiest */
    char app_name[THREAD_NAME_SIZE]; /* "" if that one has none of its own */
};

/* A zeroed one has had no look. */
struct busy_threads {
    ARRAY(struct busy_thread {
        pid_t id;
        int64_t first_ns;
    })
    all;
    pid_t waiting;
    pid_t named;
    int64_t first_look_ns;
    struct busy_summary summary;
};

void busy_threads_look(struct busy_threads *threads, pid_t waiting);
void busy_threads_finish(struct busy_threads *threads);
