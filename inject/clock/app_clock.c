#include "inject/clock/app_clock.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"
#include "gl/driver.h"

#include <link.h>

enum {
    CLOCK_COUNT = 12,
    FULL_SPEED = 1000,
    MOST_DRIVER_SEGMENTS = 64,
    /* A deadline that is nearly due when the clock stops must not turn into a busy loop. */
    STOPPED_WAIT_NS = 20 * NS_PER_MS,
};

/* CPU clocks are left out: an app that reads them wants to know what the process has used. */
static const bool is_stoppable[CLOCK_COUNT] = {
    [CLOCK_REALTIME] = true,
    [CLOCK_MONOTONIC] = true,
    [CLOCK_MONOTONIC_RAW] = true,
    [CLOCK_REALTIME_COARSE] = true,
    [CLOCK_MONOTONIC_COARSE] = true,
    [CLOCK_BOOTTIME] = true,
    [CLOCK_TAI] = true,
};

atomic_bool app_clock_was_changed;

/* How the app's clocks have run since one moment. */
struct pace {
    _Atomic int64_t speed; /* in parts of FULL_SPEED */
    _Atomic int64_t lag_ns;
    _Atomic int64_t began_ns[CLOCK_COUNT];
    _Atomic int64_t runs_on_after_ns; /* since it began; see app_clock_set_speed */
};

/* Readers take no lock, since they may be signal handlers. The epoch says which pace holds. */
static struct pace paces[4] = {{FULL_SPEED}};
static atomic_uint epoch;
static _Atomic int64_t latest_read_ns[CLOCK_COUNT];
static int64_t chosen_speed = FULL_SPEED;
static int64_t patience_ns;
static bool has_crept;
static THREAD_LOCAL bool is_stopping_thread;

static struct {
    _Atomic uintptr_t start;
    _Atomic uintptr_t end;
} driver_code[MOST_DRIVER_SEGMENTS];

static int note_driver_code(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    size_t *count = data;
    for (size_t i = 0; gl_is_driver_library(library->dlpi_name) && i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            *count < MOST_DRIVER_SEGMENTS) {
            driver_code[*count].start = library->dlpi_addr + segment->p_vaddr;
            driver_code[*count].end = driver_code[*count].start + segment->p_memsz;
            ++*count;
        }
    }
    return 0;
}

static struct pace *pace_of(unsigned some_epoch) {
    return &paces[some_epoch % COUNT_OF(paces)];
}

static int64_t app_ns_at(const struct pace *pace, clockid_t clock, int64_t real_ns) {
    if (pace->speed == FULL_SPEED) {
        return real_ns - pace->lag_ns;
    }
    int64_t elapsed_ns = MAX_OF(real_ns - pace->began_ns[clock], 0);
    return pace->began_ns[clock] - pace->lag_ns + elapsed_ns / FULL_SPEED * pace->speed +
           MAX_OF(elapsed_ns - pace->runs_on_after_ns, 0);
}

static void change_pace(int64_t speed, int64_t runs_on_after_ns) {
    size_t count = 0;
    dl_iterate_phdr(note_driver_code, &count);
    for (; count < MOST_DRIVER_SEGMENTS; count++) {
        driver_code[count].end = 0;
    }
    struct pace *next = pace_of(epoch + 1);
    for (clockid_t clock = 0; clock < CLOCK_COUNT; clock++) {
        next->began_ns[clock] = is_stoppable[clock] ? real_time_read_ns(clock) : 0;
        /* A little ahead, for a thread that is reading the real clock right now. */
        if (!app_clock_was_changed) {
            latest_read_ns[clock] = next->began_ns[clock] + NS_PER_MS;
        }
    }
    int64_t now_ns = next->began_ns[CLOCK_MONOTONIC];
    next->lag_ns = now_ns - app_ns_at(pace_of(epoch), CLOCK_MONOTONIC, now_ns);
    next->speed = speed;
    next->runs_on_after_ns = runs_on_after_ns;
    epoch++;
    app_clock_was_changed = true;
}

void app_clock_stop(void) {
    is_stopping_thread = true;
    change_pace(0, INT64_MAX);
}

void app_clock_start(void) {
    change_pace(chosen_speed, chosen_speed ? INT64_MAX : patience_ns);
    is_stopping_thread = false;
}

void app_clock_set_speed(double speed, double frame_ms) {
    const double least_patience_ms = 500;
    double patience_ms = 4 * frame_ms > least_patience_ms ? 4 * frame_ms : least_patience_ms;
    int64_t wanted = number_round(speed * FULL_SPEED);
    bool is_new = wanted != chosen_speed;
    chosen_speed = wanted;
    patience_ns = (int64_t)(patience_ms * NS_PER_MS);
    has_crept = false;
    if (is_new && !is_stopping_thread) {
        app_clock_start();
    }
}

double app_clock_speed(void) {
    return (double)chosen_speed / FULL_SPEED;
}

void app_clock_note_frame(void) {
    if (chosen_speed) {
        return;
    }
    struct pace *pace = pace_of(epoch);
    int64_t elapsed_ns = real_time_read_ns(CLOCK_MONOTONIC) - pace->began_ns[CLOCK_MONOTONIC];
    has_crept = elapsed_ns > pace->runs_on_after_ns;
    if (has_crept) {
        app_clock_start();
    } else {
        pace->runs_on_after_ns = elapsed_ns + patience_ns;
    }
}

bool app_clock_has_crept(void) {
    return has_crept;
}

bool app_clock_applies(clockid_t clock, const void *caller) {
    if (clock < 0 || clock >= CLOCK_COUNT || !is_stoppable[clock] || is_stopping_thread) {
        return false;
    }
    for (size_t i = 0; i < MOST_DRIVER_SEGMENTS && driver_code[i].end; i++) {
        if ((uintptr_t)caller >= driver_code[i].start && (uintptr_t)caller < driver_code[i].end) {
            return false;
        }
    }
    return true;
}

/* A change of pace can race with a reader, and a steady clock must not be seen to go back. */
static int64_t keep_steady(clockid_t clock, int64_t ns) {
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI) {
        return ns;
    }
    int64_t latest_ns = latest_read_ns[clock];
    while (latest_ns < ns &&
           !atomic_compare_exchange_weak(&latest_read_ns[clock], &latest_ns, ns)) {
    }
    return MAX_OF(latest_ns, ns);
}

struct reading {
    unsigned epoch;
    int64_t speed;
    int64_t real_ns;
    int64_t app_ns;
};

static struct reading read_both(clockid_t clock) {
    struct reading reading;
    do {
        reading.epoch = epoch;
        reading.speed = pace_of(reading.epoch)->speed;
        reading.real_ns = real_time_read_ns(clock);
        reading.app_ns = app_ns_at(pace_of(reading.epoch), clock, reading.real_ns);
    } while (reading.epoch != epoch);
    return reading;
}

int app_clock_read(clockid_t clock, struct timespec *time) {
    *time = ns_to_timespec(keep_steady(clock, read_both(clock).app_ns));
    return 0;
}

static clockid_t tell_apart(clockid_t clock, int64_t ns) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) {
        return clock;
    }
    int64_t halfway_ns =
        real_time_read_ns(CLOCK_MONOTONIC) / 2 + real_time_read_ns(CLOCK_REALTIME) / 2;
    return ns > halfway_ns ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

const struct timespec *app_clock_convert(struct real_deadline *deadline, clockid_t clock,
                                         const struct timespec *app_time, const void *caller) {
    const int64_t forever_s = sizeof(time_t) < sizeof(int64_t) ? INT32_MAX : INT64_C(1) << 32;
    bool is_sound = app_time && app_time->tv_sec >= 0 && app_time->tv_sec < forever_s &&
                    app_time->tv_nsec >= 0 && app_time->tv_nsec < NS_PER_SECOND;
    deadline->epoch = epoch;
    deadline->clock = clock;
    deadline->app_ns = is_sound ? timespec_to_ns(app_time) : 0;
    if (!is_sound || !app_clock_lags(clock, caller)) {
        return app_time;
    }
    struct reading now = read_both(tell_apart(clock, deadline->app_ns));
    int64_t left_ns = deadline->app_ns - now.app_ns;
    if (left_ns > 0 && now.speed != FULL_SPEED) {
        /* The speed may rise again, so a wait that can be repeated is kept short. */
        double short_ns = (double)left_ns + STOPPED_WAIT_NS;
        double exact_ns = now.speed ? (double)left_ns * FULL_SPEED / (double)now.speed : short_ns;
        left_ns = (int64_t)MIN_OF(exact_ns, deadline->is_final ? (double)forever_s * NS_PER_SECOND
                                                               : short_ns);
    }
    deadline->time = ns_to_timespec(CLAMP(now.real_ns + left_ns, 1, forever_s * NS_PER_SECOND));
    return &deadline->time;
}

bool app_clock_has_put_off(const struct real_deadline *deadline, const void *caller) {
    if (!app_clock_lags(deadline->clock, caller)) {
        return false;
    }
    struct reading now = read_both(tell_apart(deadline->clock, deadline->app_ns));
    return (now.epoch != deadline->epoch || now.speed != FULL_SPEED) &&
           now.app_ns < deadline->app_ns;
}
