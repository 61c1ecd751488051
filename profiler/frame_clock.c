#include "profiler/frame_clock.h"

#include "base/array.h"
#include "base/driver_threads.h"
#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "profiler/app_waits.h"

#include <assert.h>

enum {
    GPU_WAITS = 1U << PART_GPU_WAIT | 1U << PART_PRESENT,
    WAITS = GPU_WAITS | 1U << PART_BLOCKED,
    WORK = 1U << PART_APP | 1U << PART_DRIVER | 1U << PART_HUD,
    BUSY = WAITS | WORK,
    IDLE = 1U << PART_IDLE,
    /* What the account misses of a captured call, in readings of the clock, and how much more it
     * may be. */
    READINGS_PER_CAPTURED_CALL = 2,
    READINGS_OF_MARGIN = 4,
};

static uint64_t freezes;

void frame_clock_note_freeze(void) {
    freezes++;
}

static double cpu_clock_ms(clockid_t clock) {
    return ns_to_ms(real_time_read_ns(clock));
}

static double read_other_threads_ms(void) {
    return cpu_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_clock_ms(CLOCK_THREAD_CPUTIME_ID) -
           ns_to_ms(driver_threads_all_ns());
}

static struct frame_reading read_now(void) {
    struct frame_reading now = {time_account_read(),
                                own_time_everywhere_ns(),
                                own_time_on_gpu_ms(),
                                freezes,
                                UNKNOWN,
                                UNKNOWN,
                                UNKNOWN};
    if (time_account_detail() >= ACCOUNT_CPU_CLOCKS) {
        now.thread_cpu_ms = cpu_clock_ms(CLOCK_THREAD_CPUTIME_ID);
        now.process_cpu_ms = cpu_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        now.helper_threads_ms = ns_to_ms(driver_threads_helper_ns());
    }
    return now;
}

void frame_clock_plan(struct frame_clock *clock, enum account_detail detail, bool is_timed) {
    assert(!is_timed || detail == ACCOUNT_SLEEPS);
    app_waits_note_presenter();
    time_account_set_detail(detail);
    if (detail >= ACCOUNT_CPU_CLOCKS && !number_known(clock->began.thread_cpu_ms)) {
        struct frame_reading now = read_now();
        clock->began.thread_cpu_ms = now.thread_cpu_ms;
        clock->began.process_cpu_ms = now.process_cpu_ms;
        clock->began.helper_threads_ms = now.helper_threads_ms;
    }
    clock->is_timed = is_timed;
    if (is_timed) {
        clock->clock_reading_ms = real_time_reading_cost_ms();
        clock->other_threads_ms[0] = read_other_threads_ms();
    }
}

static double sum_of(const struct frame_parts *parts, unsigned mask) {
    double ms = 0;
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        ms += mask >> part & 1 ? parts->ms[part] : 0;
    }
    return ms;
}

/* The median over the frames that vhud left alone. UNKNOWN without any. */
static double usual_ms(const struct frame_clock *clock, unsigned mask) {
    double ms[FRAME_CLOCK_USUAL_FRAMES];
    size_t count = MIN_OF(clock->usual_count, COUNT_OF(ms));
    for (size_t i = 0; i < count; i++) {
        ms[i] = sum_of(&clock->usual[i], mask);
    }
    return number_median(ms, count);
}

/* Shrinks those parts in proportion, by at most `ms` in all. Returns by how much. */
static double take_from(struct frame_parts *parts, unsigned mask, double ms) {
    double sum_ms = sum_of(parts, mask);
    ms = CLAMP(ms, 0, sum_ms);
    for (enum frame_part part = 0; ms > 0 && part < PART_COUNT; part++) {
        parts->ms[part] *= mask >> part & 1 ? 1 - ms / sum_ms : 1;
    }
    return ms;
}

/* What vhud added to a frame, in ms. Of all but the first, these are upper bounds. */
struct disturbances {
    double certain_ms;
    double forced_wait_ms;
    double timing_ms;
    double elsewhere_ms; /* on other threads, which this one may have waited for */
    double on_gpu_ms;    /* likewise */
};

/*
 * Each stretch has read the clock once. A call's way into the slow path costs as much again, in the
 * stretch before the call: the app's, or the first of the two that vhud's notes take.
 */
static double take_timing_out(const struct frame_clock *clock, const struct time_totals *ended,
                              struct frame_parts *parts) {
    double readings[PART_COUNT];
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        readings[part] = (double)(ended->stretches[part] - clock->began.totals.stretches[part]);
    }
    double noted_calls = MIN_OF(readings[PART_HUD] / 2, readings[PART_DRIVER]);
    readings[PART_APP] += readings[PART_DRIVER] - noted_calls;
    readings[PART_HUD] += noted_calls;
    readings[PART_APP] += READINGS_PER_CAPTURED_CALL * (double)clock->captured_calls;
    double ms = 0;
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        ms += take_from(parts, 1U << part, clock->clock_reading_ms * readings[part]);
    }
    return ms;
}

/* The parts get the forced waits, and leave out what is certainly vhud's. */
static struct disturbances read_parts(const struct frame_clock *clock,
                                      const struct frame_reading *ended,
                                      struct frame_parts *parts) {
    const struct frame_reading *began = &clock->began;
    double everywhere_ms = ns_to_ms(ended->own_everywhere_ns - began->own_everywhere_ns);
    if (began->totals.thread != ended->totals.thread) {
        *parts = (struct frame_parts){.ms[PART_APP] =
                                          ns_to_ms(ended->totals.at_ns - began->totals.at_ns)};
        return (struct disturbances){.elsewhere_ms = everywhere_ms};
    }
    double ms[ACCOUNT_PART_COUNT];
    for (enum frame_part part = 0; part < ACCOUNT_PART_COUNT; part++) {
        ms[part] = ns_to_ms(ended->totals.ns[part] - began->totals.ns[part]);
    }
    *parts = (struct frame_parts){clock->is_timed};
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        parts->ms[part] = MAX_OF(ms[part], 0);
    }
    parts->ms[PART_GPU_WAIT] += ms[PART_FORCED_WAIT];
    double timing_ms = take_timing_out(clock, &ended->totals, parts);
    return (struct disturbances){ms[PART_DISTURBANCE] + timing_ms, ms[PART_FORCED_WAIT], timing_ms,
                                 MAX_OF(everywhere_ms - ms[PART_DISTURBANCE], 0),
                                 ended->own_on_gpu_ms - began->own_on_gpu_ms};
}

/* Each wait gives up only what it has beyond its usual length, so a hitch of the CPU's is kept. */
static double take_from_gpu_waits(const struct frame_clock *clock, struct frame_parts *parts,
                                  double max_ms) {
    double ms = 0;
    for (enum frame_part part = 0; part < PART_COUNT && max_ms > 0; part++) {
        if (GPU_WAITS >> part & 1) {
            double excess_ms = parts->ms[part] - usual_ms(clock, 1U << part);
            ms += take_from(parts, 1U << part, MIN_OF(excess_ms, max_ms - ms));
        }
    }
    return ms;
}

/*
 * Takes out what may be vhud's, but only while the frame is longer than usual. A forced wait costs
 * the overlap of the CPU with the GPU, which is at most the CPU's usual work. So a hitch survives.
 */
static double take_uncertain_out(const struct frame_clock *clock, struct disturbances added,
                                 struct frame_parts *parts) {
    double excess_ms = sum_of(parts, BUSY) - usual_ms(clock, BUSY);
    if (!(excess_ms > 0)) {
        return 0;
    }
    double overlap_ms = MIN_OF(added.forced_wait_ms, usual_ms(clock, WORK));
    double ms = take_from(parts, 1U << PART_GPU_WAIT, MIN_OF(overlap_ms, excess_ms));
    ms += take_from_gpu_waits(clock, parts, MIN_OF(added.on_gpu_ms, excess_ms - ms));
    ms += take_from(parts, WORK, MIN_OF(added.timing_ms, excess_ms - ms));
    return ms + take_from(parts, BUSY, MIN_OF(added.elsewhere_ms, excess_ms - ms));
}

/*
 * Under a frame cap, vhud's work takes the place of a wait, and the frame is no longer for it.
 * Returns how much of `own_ms` stays in the frame for that reason.
 */
static double keep_absorbed(const struct frame_clock *clock, double own_ms,
                            struct frame_parts *parts) {
    double room_ms = MIN_OF(usual_ms(clock, BUSY | IDLE) - sum_of(parts, BUSY | IDLE), own_ms);
    if (clock->usual_count == 0 || room_ms <= 0) {
        return 0;
    }
    double idle_ms = CLAMP(usual_ms(clock, IDLE) - parts->ms[PART_IDLE], 0, room_ms);
    double busy_ms = CLAMP(usual_ms(clock, WAITS) - sum_of(parts, WAITS), 0, room_ms - idle_ms);
    parts->ms[PART_IDLE] += idle_ms;
    parts->ms[PART_HUD] += busy_ms;
    return idle_ms + busy_ms;
}

static void take_disturbances_out(struct frame_clock *clock, struct disturbances added,
                                  struct frame_duration *time) {
    const double min_marked_ms = 0.02;
    const double min_marked_share = 0.005;
    struct frame_parts *parts = &time->parts;
    time->timing_ms = added.timing_ms;
    double max_ms = added.certain_ms + added.forced_wait_ms + added.timing_ms + added.elsewhere_ms +
                    added.on_gpu_ms;
    if (max_ms < MAX_OF(min_marked_ms, min_marked_share * sum_of(parts, BUSY))) {
        parts->ms[PART_HUD] += added.certain_ms;
        time->own_ms = added.certain_ms;
        time->disturbed_ms = 0;
        clock->usual[clock->usual_count++ % COUNT_OF(clock->usual)] = *parts;
        return;
    }
    time->own_ms = added.certain_ms + take_uncertain_out(clock, added, parts);
    time->disturbed_ms = time->own_ms - keep_absorbed(clock, added.certain_ms, parts);
}

static void read_cpu_times(const struct frame_clock *clock, const struct frame_reading *ended,
                           struct frame_duration *time) {
    const struct frame_reading *began = &clock->began;
    double own_ms = ns_to_ms(ended->totals.disturbance_cpu_ns - began->totals.disturbance_cpu_ns);
    /* The CPU clocks are not read for the short stretches of a capture. */
    if (!clock->captured_calls && number_known(began->thread_cpu_ms + ended->thread_cpu_ms)) {
        time->thread_cpu_ms = MAX_OF(ended->thread_cpu_ms - began->thread_cpu_ms - own_ms, 0);
        time->process_cpu_ms = MAX_OF(ended->process_cpu_ms - began->process_cpu_ms - own_ms, 0);
        time->driver_threads_ms = MAX_OF(ended->helper_threads_ms - began->helper_threads_ms, 0);
    }
    if (clock->is_timed) {
        time->app_threads_ms = MAX_OF(clock->other_threads_ms[1] - clock->other_threads_ms[0], 0);
    }
}

static void forget_parts(struct frame_parts *parts) {
    parts->is_timed = false;
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        parts->ms[part] = UNKNOWN;
    }
}

static bool has_time(const struct frame_clock *clock, const struct frame_reading *ended) {
    return frame_clock_began_ns(clock) && clock->began.freezes == ended->freezes;
}

static struct frame_duration unknown_duration(void) {
    return (struct frame_duration){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                                   {0},     UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
}

static void add_parts_up(const struct frame_clock *clock, const struct frame_reading *ended,
                         struct frame_duration *time) {
    if (has_time(clock, ended)) {
        time->busy_ms = sum_of(&time->parts, BUSY);
        time->frame_ms = time->busy_ms + time->parts.ms[PART_IDLE];
    }
    if (has_time(clock, ended) && clock->began.totals.thread == ended->totals.thread) {
        read_cpu_times(clock, ended, time);
    } else {
        forget_parts(&time->parts);
    }
}

struct frame_duration frame_clock_add(struct frame_clock *clock,
                                      const struct frame_reading *ended) {
    struct frame_duration time = unknown_duration();
    if (has_time(clock, ended)) {
        take_disturbances_out(clock, read_parts(clock, ended, &time.parts), &time);
    }
    add_parts_up(clock, ended, &time);
    clock->began = *ended;
    clock->is_timed = false;
    clock->captured_calls = 0;
    return time;
}

void frame_clock_note_capture(struct frame_clock *clock, uint64_t calls) {
    clock->captured_calls = calls;
    clock->clock_reading_ms = real_time_reading_cost_ms();
}

struct frame_duration frame_clock_peek_at(const struct frame_clock *clock,
                                          const struct frame_reading *now) {
    struct frame_duration time = unknown_duration();
    struct frame_parts *parts = &time.parts;
    struct disturbances added = read_parts(clock, now, parts);
    double wait_ms = added.forced_wait_ms - take_from(parts, 1U << PART_GPU_WAIT, added.on_gpu_ms);
    /* Left alone, the GPU's work and the CPU's could have overlapped. */
    take_from(parts, 1U << PART_GPU_WAIT, MIN_OF(wait_ms, sum_of(parts, BUSY) - wait_ms));
    take_from(parts, BUSY, added.elsewhere_ms);
    take_from(parts, WORK,
              READINGS_OF_MARGIN * clock->clock_reading_ms * (double)clock->captured_calls);
    add_parts_up(clock, now, &time);
    return time;
}

struct frame_duration frame_clock_peek(const struct frame_clock *clock) {
    struct frame_reading now = read_now();
    return frame_clock_peek_at(clock, &now);
}

struct frame_duration frame_clock_end_frame(struct frame_clock *clock) {
    struct frame_reading ended = read_now();
    if (clock->is_timed) {
        clock->other_threads_ms[1] = read_other_threads_ms();
    }
    return frame_clock_add(clock, &ended);
}
