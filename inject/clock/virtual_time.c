#include "inject/clock/virtual_time.h"

#include "base/array.h"
#include "base/code_owner.h"
#include "base/number.h"
#include "base/symbol.h"

enum {
    CLOCK_COUNT = 12,
    /* A deadline that is nearly due when the clock stops must not turn into a busy loop. */
    STOPPED_WAIT_NS = 20 * NS_PER_MS,
};

enum clock_kind {
    KIND_OTHER,
    KIND_MONOTONIC,
    KIND_WALL,
};

/* CPU clocks are left out: an app that reads them wants to know what the process has used. */
static const enum clock_kind kinds[CLOCK_COUNT] = {
    [CLOCK_MONOTONIC] = KIND_MONOTONIC,
    [CLOCK_MONOTONIC_RAW] = KIND_MONOTONIC,
    [CLOCK_MONOTONIC_COARSE] = KIND_MONOTONIC,
    [CLOCK_BOOTTIME] = KIND_MONOTONIC,
    [CLOCK_REALTIME] = KIND_WALL,
    [CLOCK_REALTIME_COARSE] = KIND_WALL,
    [CLOCK_TAI] = KIND_WALL,
};

atomic_bool virtual_time_was_activated;
_Atomic int64_t virtual_time_grace_end_ns;
_Atomic int64_t virtual_time_heartbeat_ns;

/* How the app's clocks have run since one moment. */
struct segment {
    _Atomic int64_t speed;
    _Atomic int64_t lag_ns;
    _Atomic int64_t began_ns[CLOCK_COUNT];
    _Atomic int64_t timeout_ns;
    _Atomic int64_t frozen_before_ns;
    atomic_bool is_frozen;
};

/* The epoch says which segment is current. */
static struct segment segments[4] = {{FULL_SPEED}};
static atomic_uint epoch;
static _Atomic int64_t latest_read_ns[CLOCK_COUNT];
static atomic_bool alters_wall;
static THREAD_LOCAL bool is_real_thread;

void virtual_time_prepare(bool includes_wall) {
    code_owner_scan();
    alters_wall = includes_wall;
}

static struct segment *segment_of(unsigned some_epoch) {
    return &segments[some_epoch % COUNT_OF(segments)];
}

static struct clock_reading reading_at(const struct segment *segment, clockid_t clock,
                                       int64_t real_ns) {
    int64_t elapsed_ns = MAX_OF(real_ns - segment->began_ns[clock], 0);
    struct clock_reading reading = {
        .real_ns = real_ns,
        .app_ns = real_ns - segment->lag_ns,
        .speed = segment->speed,
        .frozen_ns = segment->frozen_before_ns + (segment->is_frozen ? elapsed_ns : 0),
        .freeze_ns = segment->is_frozen ? elapsed_ns : 0,
        .is_frozen = segment->is_frozen,
    };
    if (reading.speed != FULL_SPEED) {
        reading.app_ns = segment->began_ns[clock] - segment->lag_ns +
                         elapsed_ns / FULL_SPEED * reading.speed +
                         MAX_OF(elapsed_ns - segment->timeout_ns, 0);
    }
    return reading;
}

void virtual_time_change(struct virtual_time_change change) {
    struct segment *next = segment_of(epoch + 1);
    for (clockid_t clock = 0; clock < CLOCK_COUNT; clock++) {
        next->began_ns[clock] = virtual_time_knows_clock(clock) ? real_time_read_ns(clock) : 0;
        /* A little ahead, for a thread that is reading the real clock right now. */
        if (!virtual_time_was_activated) {
            latest_read_ns[clock] = next->began_ns[clock] + NS_PER_MS;
        }
    }
    struct clock_reading now =
        reading_at(segment_of(epoch), CLOCK_MONOTONIC, next->began_ns[CLOCK_MONOTONIC]);
    next->lag_ns = now.real_ns - now.app_ns;
    next->frozen_before_ns = now.frozen_ns;
    next->speed = change.speed;
    next->timeout_ns = change.timeout_ns;
    next->is_frozen = change.is_frozen;
    epoch++;
    virtual_time_was_activated = true;
}

bool virtual_time_restart_timeout(int64_t by_ns) {
    struct segment *segment = segment_of(epoch);
    int64_t elapsed_ns = real_time_ns() - segment->began_ns[CLOCK_MONOTONIC];
    if (elapsed_ns > segment->timeout_ns) {
        return false;
    }
    segment->timeout_ns = elapsed_ns + by_ns;
    return true;
}

void virtual_time_keep_thread_real(bool is_real) {
    is_real_thread = is_real;
}

bool virtual_time_is_apps_code(const void *address) {
    enum code_owner owner = code_owner_of(address);
    return owner == CODE_OF_APP || owner == CODE_OF_XCB;
}

bool virtual_time_applies_to(const void *caller) {
    return !is_real_thread && virtual_time_is_apps_code(caller);
}

bool virtual_time_knows_clock(clockid_t clock) {
    return clock >= 0 && clock < CLOCK_COUNT && kinds[clock] != KIND_OTHER;
}

bool virtual_time_alters_clock(clockid_t clock) {
    return virtual_time_knows_clock(clock) && (kinds[clock] == KIND_MONOTONIC || alters_wall);
}

struct clock_reading virtual_time_read(clockid_t clock) {
    struct clock_reading reading;
    unsigned read_epoch;
    do {
        read_epoch = epoch;
        reading = reading_at(segment_of(read_epoch), clock, real_time_read_ns(clock));
    } while (read_epoch != epoch);
    return reading;
}

/* A change of segment can race with a reader. */
int64_t virtual_time_read_steady_ns(clockid_t clock) {
    int64_t ns = virtual_time_read(clock).app_ns;
    if (kinds[clock] == KIND_WALL) {
        return ns;
    }
    int64_t latest_ns = latest_read_ns[clock];
    while (latest_ns < ns &&
           !atomic_compare_exchange_weak(&latest_read_ns[clock], &latest_ns, ns)) {
    }
    return MAX_OF(latest_ns, ns);
}

/* The oldest segment in the ring is skipped, since the writer may be overwriting it. */
int64_t virtual_time_shift_timestamp_ns(int64_t real_ns) {
    const int64_t day_ns = NS_PER_SECOND * 24 * 3600;
    /* A timestamp of 0 means none, and one that is far off is from another clock. */
    if (real_ns <= 0 || real_ns > real_time_ns() + day_ns) {
        return real_ns;
    }
    unsigned newest = epoch;
    unsigned age = 0;
    while (age < MIN_OF(newest, COUNT_OF(segments) - 2) &&
           segment_of(newest - age)->began_ns[CLOCK_MONOTONIC] > real_ns) {
        age++;
    }
    return reading_at(segment_of(newest - age), CLOCK_MONOTONIC, real_ns).app_ns;
}

int64_t virtual_time_real_span_ns(const struct clock_reading *now, int64_t left_ns) {
    if (left_ns <= 0 || now->speed == FULL_SPEED) {
        return left_ns;
    }
    if (!now->speed) {
        return left_ns + STOPPED_WAIT_NS;
    }
    return MIN_OF(left_ns / now->speed + 1, NEVER_NS / FULL_SPEED) * FULL_SPEED;
}
