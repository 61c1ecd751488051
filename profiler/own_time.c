#include "profiler/own_time.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"

enum {
    STALLS = (1U << DISTURBED_BY_SAMPLING) - 1
};

static const char *const activities[DISTURBANCE_COUNT] = {
    [DISTURBED_BY_HUD_SETUP] = "set the HUD up", [DISTURBED_BY_CAPTURE] = "captured it",
    [DISTURBED_BY_FREEZE] = "froze the app",     [DISTURBED_BY_READ_BACK] = "read pixels back",
    [DISTURBED_BY_AUDIT] = "audited its draws",  [DISTURBED_BY_DIAGNOSIS] = "ran a diagnosis",
    [DISTURBED_BY_FILE] = "opened a file",       [DISTURBED_BY_SAMPLING] = "sampled the unit loads",
    [DISTURBED_BY_TIMING] = "timed its calls",
};

static struct {
    enum disturbance disturbance;
    int64_t at_ns;
} last_stall_of_all;

void own_time_note(struct own_time *own, enum disturbance disturbance) {
    own->disturbances |= 1U << disturbance;
}

void own_time_note_for_all(enum disturbance disturbance) {
    last_stall_of_all.disturbance = disturbance;
    last_stall_of_all.at_ns = real_time_ns();
}

struct frame_duration own_time_end_frame(struct own_time *own, uint64_t frame, int64_t now_ns) {
    if (own->began_ns && own->began_ns <= last_stall_of_all.at_ns) {
        own_time_note(own, last_stall_of_all.disturbance);
    }
    if (own->disturbances) {
        log_debug(LOG_VHUD, "frame %llu has no time, because vhud %s", (unsigned long long)frame,
                  activities[__builtin_ctz(own->disturbances)]);
    }
    bool is_stalled = !own->began_ns || (own->disturbances & STALLS);
    struct frame_duration time = {
        .elapsed_ms = is_stalled ? UNKNOWN : ns_to_ms(now_ns - own->began_ns),
        .is_slowed = (own->disturbances & ~(unsigned)STALLS) != 0,
    };
    time.frame_ms = time.is_slowed ? UNKNOWN : time.elapsed_ms;
    *own = (struct own_time){.began_ns = now_ns};
    return time;
}
