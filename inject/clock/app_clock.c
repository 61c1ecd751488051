#include "inject/clock/app_clock.h"

#include "base/number.h"
#include "base/symbol.h"
#include "gl/driver.h"

#include <link.h>

enum {
    CLOCK_COUNT = 12,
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

atomic_bool app_clock_was_stopped;

/* Readers take no lock, since they may be signal handlers. The epoch is odd while stopped. */
static atomic_uint epoch;
static _Atomic int64_t lost_ns;
static _Atomic int64_t stopped_at_ns[CLOCK_COUNT]; /* as the app reads them */
static THREAD_LOCAL bool is_stopping_thread;

static struct {
    _Atomic uintptr_t start;
    _Atomic uintptr_t end;
} driver_code[MOST_DRIVER_SEGMENTS];

static int64_t to_ns(const struct timespec *time) {
    return time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

static int64_t read_ns(clockid_t clock) {
    struct timespec now = {0};
    real_time_read(clock, &now);
    return to_ns(&now);
}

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

void app_clock_stop(void) {
    size_t count = 0;
    dl_iterate_phdr(note_driver_code, &count);
    for (; count < MOST_DRIVER_SEGMENTS; count++) {
        driver_code[count].end = 0;
    }
    is_stopping_thread = true;
    /* A little ahead, so that no thread that is reading a clock right now sees it go back. */
    const int64_t margin_ns = NS_PER_MS;
    for (clockid_t clock = 0; clock < CLOCK_COUNT; clock++) {
        stopped_at_ns[clock] = is_stoppable[clock] ? read_ns(clock) - lost_ns + margin_ns : 0;
    }
    app_clock_was_stopped = true;
    epoch++;
}

static bool is_stopped(unsigned some_epoch) {
    return some_epoch % 2 == 1;
}

static int64_t lost_by_now_ns(void) {
    int64_t lost = read_ns(CLOCK_MONOTONIC) - stopped_at_ns[CLOCK_MONOTONIC];
    return MAX_OF(lost, lost_ns);
}

void app_clock_start(void) {
    lost_ns = lost_by_now_ns();
    epoch++;
    is_stopping_thread = false;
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

int app_clock_read(clockid_t clock, struct timespec *time) {
    int64_t ns;
    unsigned seen;
    do {
        seen = epoch;
        if (real_time_read(clock, time) != 0) {
            return -1;
        }
        ns = to_ns(time) - lost_ns;
        if (is_stopped(seen)) {
            ns = MIN_OF(ns, stopped_at_ns[clock]);
        } else if (clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_MONOTONIC_RAW) {
            /* These tick apart from the clock that the loss was measured by. */
            ns = MAX_OF(ns, stopped_at_ns[clock]);
        }
    } while (seen != epoch);
    *time = (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
    return 0;
}

const struct timespec *app_clock_convert(struct real_deadline *deadline, clockid_t clock,
                                         const struct timespec *app_time, const void *caller) {
    deadline->epoch = epoch;
    if (!app_clock_lags(clock, caller) || !app_time || app_time->tv_nsec < 0 ||
        app_time->tv_nsec >= NS_PER_SECOND) {
        return app_time;
    }
    int64_t later_ns = is_stopped(deadline->epoch) ? lost_by_now_ns() + STOPPED_WAIT_NS : lost_ns;
    later_ns += app_time->tv_nsec;
    deadline->time.tv_nsec = (long)(later_ns % NS_PER_SECOND);
    bool is_forever =
        __builtin_add_overflow(app_time->tv_sec, later_ns / NS_PER_SECOND, &deadline->time.tv_sec);
    return is_forever ? app_time : &deadline->time;
}

bool app_clock_has_put_off(const struct real_deadline *deadline, clockid_t clock,
                           const void *caller) {
    return (deadline->epoch != epoch || is_stopped(deadline->epoch)) &&
           app_clock_lags(clock, caller);
}
