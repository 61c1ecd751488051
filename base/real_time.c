#include "base/real_time.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"

#include <sys/syscall.h>
#include <unistd.h>

typedef int clock_reader(clockid_t clock, struct timespec *time);

static _Atomic(clock_reader *) next;

void real_time_prepare(void) {
    static THREAD_LOCAL bool resolving;
    /* The lookup may allocate, and some allocators read the clock. */
    if (!next && !resolving) {
        resolving = true;
        next = (clock_reader *)symbol_next("clock_gettime");
        resolving = false;
    }
}

int real_time_read(clockid_t clock, struct timespec *time) {
    real_time_prepare();
    clock_reader *reader = next;
    return reader ? reader(clock, time) : (int)syscall(SYS_clock_gettime, clock, time);
}

int64_t real_time_read_ns(clockid_t clock) {
    struct timespec now = {0};
    real_time_read(clock, &now);
    return timespec_to_ns(&now);
}

int64_t real_time_ns(void) {
    return real_time_read_ns(CLOCK_MONOTONIC);
}

double real_time_reading_cost_ms(void) {
    double ms[15];
    for (size_t i = 0; i < COUNT_OF(ms); i++) {
        int64_t began_ns = real_time_ns();
        ms[i] = ns_to_ms(real_time_ns() - began_ns);
    }
    return number_median(ms, COUNT_OF(ms));
}
