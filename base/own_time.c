#include "base/own_time.h"

#include "base/number.h"
#include "base/symbol.h"

static _Atomic int64_t everywhere_ns;
static THREAD_LOCAL enum disturbance latest = DISTURBED_BY_TIMING;
static THREAD_LOCAL int64_t added_ns; /* of this thread's time, to `everywhere_ns` */
static THREAD_LOCAL double on_gpu_ms;

struct own_span own_time_begin(enum disturbance disturbance) {
    latest = disturbance;
    return (struct own_span){time_account_enter(PART_DISTURBANCE)};
}

struct own_span own_time_begin_wait(enum disturbance disturbance) {
    latest = disturbance;
    return (struct own_span){time_account_enter(PART_FORCED_WAIT)};
}

void own_time_end(struct own_span span) {
    time_account_enter(span.before);
    int64_t ns = time_account_ns(PART_DISTURBANCE);
    everywhere_ns += ns - added_ns;
    added_ns = ns;
}

void own_time_add_on_gpu(enum disturbance disturbance, double ms) {
    latest = disturbance;
    on_gpu_ms += MAX_OF(ms, 0);
}

double own_time_on_gpu_ms(void) {
    return on_gpu_ms;
}

int64_t own_time_everywhere_ns(void) {
    return everywhere_ns;
}

const char *own_time_latest_activity(void) {
    static const char *const activities[DISTURBANCE_COUNT] = {
        [DISTURBED_BY_HUD_SETUP] = "set the HUD up",
        [DISTURBED_BY_COMMAND] = "ran a command",
        [DISTURBED_BY_CAPTURE] = "captured it",
        [DISTURBED_BY_AUDIT] = "audited its draws",
        [DISTURBED_BY_DIAGNOSIS] = "ran a diagnosis",
        [DISTURBED_BY_FILE] = "used a file",
        [DISTURBED_BY_SAMPLING] = "sampled the unit loads",
        [DISTURBED_BY_TIMING] = "timed it",
    };
    return activities[latest];
}
