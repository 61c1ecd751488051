#include "base/run_clock.h"

#include "base/number.h"
#include "base/real_time.h"

#include <stdatomic.h>

/* While it runs, the real time at which it showed 0. While it stands, minus what it shows. */
static _Atomic int64_t state;

int64_t run_clock_at(int64_t real_ns) {
    int64_t origin_ns = state;
    return origin_ns > 0 ? MAX_OF(real_ns - origin_ns, 0) : -origin_ns;
}

int64_t run_clock_ns(void) {
    return run_clock_at(real_time_ns());
}

void run_clock_start(void) {
    int64_t now_ns = real_time_ns();
    state = now_ns - run_clock_at(now_ns);
}

void run_clock_stop(void) {
    state = -run_clock_ns();
}
