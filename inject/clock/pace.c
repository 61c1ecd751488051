#include "inject/clock/pace.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"
#include "gl/driver.h"

#include <link.h>

enum {
    CLOCK_COUNT = 12,
    MAX_REAL_SEGMENTS = 64,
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

atomic_bool pace_was_changed;
_Atomic int64_t pace_grace_end_ns;
_Atomic int64_t pace_heartbeat_ns;

/* How the app's clocks have run since one moment. */
struct pace {
    _Atomic int64_t speed;
    _Atomic int64_t lag_ns;
    _Atomic int64_t began_ns[CLOCK_COUNT];
    _Atomic int64_t runs_on_after_ns;
    _Atomic int64_t frozen_before_ns;
    atomic_bool is_frozen;
};

/* The epoch says which pace holds. */
static struct pace paces[4] = {{PACE_FULL_SPEED}};
static atomic_uint epoch;
static _Atomic int64_t latest_read_ns[CLOCK_COUNT];
static atomic_bool alters_wall;
static THREAD_LOCAL bool is_real_thread;

static struct {
    _Atomic uintptr_t start;
    _Atomic uintptr_t end;
} real_code[MAX_REAL_SEGMENTS];

static int note_real_code(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    size_t *count = data;
    bool is_driver = gl_is_driver_library(library->dlpi_name);
    for (size_t i = 0; i < library->dlpi_phnum && *count < MAX_REAL_SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        bool is_vhuds = (uintptr_t)note_real_code - start < segment->p_memsz;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) && (is_driver || is_vhuds)) {
            real_code[*count].start = start;
            real_code[*count].end = start + segment->p_memsz;
            ++*count;
        }
    }
    return 0;
}

void pace_prepare(bool includes_wall) {
    size_t count = 0;
    dl_iterate_phdr(note_real_code, &count);
    for (; count < MAX_REAL_SEGMENTS; count++) {
        real_code[count].end = 0;
    }
    alters_wall = includes_wall;
}

static struct pace *pace_of(unsigned some_epoch) {
    return &paces[some_epoch % COUNT_OF(paces)];
}

static struct pace_reading reading_at(const struct pace *pace, clockid_t clock, int64_t real_ns) {
    int64_t elapsed_ns = MAX_OF(real_ns - pace->began_ns[clock], 0);
    struct pace_reading reading = {
        .real_ns = real_ns,
        .app_ns = real_ns - pace->lag_ns,
        .speed = pace->speed,
        .frozen_ns = pace->frozen_before_ns + (pace->is_frozen ? elapsed_ns : 0),
        .freeze_ns = pace->is_frozen ? elapsed_ns : 0,
        .is_frozen = pace->is_frozen,
    };
    if (reading.speed != PACE_FULL_SPEED) {
        reading.app_ns = pace->began_ns[clock] - pace->lag_ns +
                         elapsed_ns / PACE_FULL_SPEED * reading.speed +
                         MAX_OF(elapsed_ns - pace->runs_on_after_ns, 0);
    }
    return reading;
}

void pace_change(struct pace_change change) {
    struct pace *next = pace_of(epoch + 1);
    for (clockid_t clock = 0; clock < CLOCK_COUNT; clock++) {
        next->began_ns[clock] = pace_knows_clock(clock) ? real_time_read_ns(clock) : 0;
        /* A little ahead, for a thread that is reading the real clock right now. */
        if (!pace_was_changed) {
            latest_read_ns[clock] = next->began_ns[clock] + NS_PER_MS;
        }
    }
    struct pace_reading now =
        reading_at(pace_of(epoch), CLOCK_MONOTONIC, next->began_ns[CLOCK_MONOTONIC]);
    next->lag_ns = now.real_ns - now.app_ns;
    next->frozen_before_ns = now.frozen_ns;
    next->speed = change.speed;
    next->runs_on_after_ns = change.runs_on_after_ns;
    next->is_frozen = change.is_frozen;
    epoch++;
    pace_was_changed = true;
}

bool pace_postpone_running_on(int64_t by_ns) {
    struct pace *pace = pace_of(epoch);
    int64_t elapsed_ns = real_time_ns() - pace->began_ns[CLOCK_MONOTONIC];
    if (elapsed_ns > pace->runs_on_after_ns) {
        return false;
    }
    pace->runs_on_after_ns = elapsed_ns + by_ns;
    return true;
}

void pace_keep_thread_real(bool is_real) {
    is_real_thread = is_real;
}

bool pace_is_apps_code(const void *address) {
    for (size_t i = 0; i < MAX_REAL_SEGMENTS && real_code[i].end; i++) {
        if ((uintptr_t)address >= real_code[i].start && (uintptr_t)address < real_code[i].end) {
            return false;
        }
    }
    return true;
}

bool pace_applies_to(const void *caller) {
    return !is_real_thread && pace_is_apps_code(caller);
}

bool pace_knows_clock(clockid_t clock) {
    return clock >= 0 && clock < CLOCK_COUNT && kinds[clock] != KIND_OTHER;
}

bool pace_alters_clock(clockid_t clock) {
    return pace_knows_clock(clock) && (kinds[clock] == KIND_MONOTONIC || alters_wall);
}

struct pace_reading pace_read(clockid_t clock) {
    struct pace_reading reading;
    unsigned read_epoch;
    do {
        read_epoch = epoch;
        reading = reading_at(pace_of(read_epoch), clock, real_time_read_ns(clock));
    } while (read_epoch != epoch);
    return reading;
}

/* A change of pace can race with a reader. */
int64_t pace_read_steady_ns(clockid_t clock) {
    int64_t ns = pace_read(clock).app_ns;
    if (kinds[clock] == KIND_WALL) {
        return ns;
    }
    int64_t latest_ns = latest_read_ns[clock];
    while (latest_ns < ns &&
           !atomic_compare_exchange_weak(&latest_read_ns[clock], &latest_ns, ns)) {
    }
    return MAX_OF(latest_ns, ns);
}

/* The pace before the oldest that is looked at here may be being overwritten. */
int64_t pace_shift_timestamp_ns(int64_t real_ns) {
    const int64_t day_ns = NS_PER_SECOND * 24 * 3600;
    /* A timestamp of 0 means none, and one that is far off is from another clock. */
    if (real_ns <= 0 || real_ns > real_time_ns() + day_ns) {
        return real_ns;
    }
    unsigned newest = epoch;
    unsigned age = 0;
    while (age < MIN_OF(newest, COUNT_OF(paces) - 2) &&
           pace_of(newest - age)->began_ns[CLOCK_MONOTONIC] > real_ns) {
        age++;
    }
    return reading_at(pace_of(newest - age), CLOCK_MONOTONIC, real_ns).app_ns;
}

int64_t pace_real_span_ns(const struct pace_reading *now, int64_t left_ns) {
    if (left_ns <= 0 || now->speed == PACE_FULL_SPEED) {
        return left_ns;
    }
    if (!now->speed) {
        return left_ns + STOPPED_WAIT_NS;
    }
    return MIN_OF(left_ns / now->speed + 1, PACE_NEVER_NS / PACE_FULL_SPEED) * PACE_FULL_SPEED;
}
