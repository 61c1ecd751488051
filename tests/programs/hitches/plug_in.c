/* A library that is loaded for one hitch. */
#include <time.h>

void run_script(double ms);

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void run_script(double ms) {
    static volatile unsigned sink;
    for (double end_ms = now_ms() + ms; now_ms() < end_ms;) {
        for (unsigned i = 0; i < 1000; i++) {
            sink = sink * 31 + i;
        }
    }
}
