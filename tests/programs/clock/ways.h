/* Every way to wait for a time in which nothing happens. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define MS INT64_C(1000000)

struct way {
    const char *name;
    bool (*wait)(clockid_t clock, int64_t ns); /* whether it reported a timeout */
    clockid_t clock;
};

extern const struct way ways[];
extern const size_t way_count;

/* Before any thread is started. The calling thread must never wait in one of the ways. */
void ways_set_up(void);

int64_t own_ns(clockid_t clock);
struct timespec as_timespec(int64_t ns);
