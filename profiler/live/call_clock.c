#include "profiler/live/call_clock.h"

#include "base/array.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"

atomic_bool call_clock_is_on;

static THREAD_LOCAL struct thread_clock {
    int64_t started_ns; /* 0 between calls */
    int64_t calls_ns;
    int64_t lists_ns;
    int64_t calls;
} clock_of_thread;

void call_clock_start(void) {
    clock_of_thread.started_ns = real_time_ns();
}

void call_clock_stop(enum gl_id id) {
    struct thread_clock *own = &clock_of_thread;
    /* A debug callback's own call may have stopped it. */
    int64_t ns = own->started_ns ? real_time_ns() - own->started_ns : 0;
    own->started_ns = 0;
    own->calls_ns += ns;
    own->lists_ns += id == GL_ID_CallList || id == GL_ID_CallLists ? ns : 0;
    own->calls++;
}

static double time_a_reading_ms(void) {
    double ms[15];
    for (size_t i = 0; i < COUNT_OF(ms); i++) {
        int64_t began_ns = real_time_ns();
        ms[i] = ns_to_ms(real_time_ns() - began_ns);
    }
    return number_median(ms, COUNT_OF(ms));
}

struct call_times call_clock_take(void) {
    struct thread_clock taken = clock_of_thread;
    int64_t now_ns = taken.started_ns ? real_time_ns() : 0;
    clock_of_thread = (struct thread_clock){now_ns};
    /* Of a call's two readings, one falls inside its time. Finding the function takes another's. */
    double readings_ms = time_a_reading_ms() * (double)taken.calls;
    double calls_ms = MAX_OF(ns_to_ms(taken.calls_ns + now_ns - taken.started_ns) - readings_ms, 0);
    return (struct call_times){calls_ms, MIN_OF(ns_to_ms(taken.lists_ns), calls_ms),
                               3 * readings_ms};
}
