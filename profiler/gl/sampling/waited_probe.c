#include "profiler/gl/sampling/waited_probe.h"

#include "base/driver_threads.h"
#include "base/number.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "profiler/live/crowding.h"
#include "profiler/turns.h"

enum {
    /* A draw gets as many rounds as fit into this. */
    ROUNDS_MS = 1,
    FIRST_ROUNDS_MS = 32,
    MAX_ROUNDS = 9,
    FLOOR = ABLATION_COUNT, /* among the kinds of wait */
    MAX_WAITS = MAX_ROUNDS * (FLOOR + 1) + 1,
    MAX_REPEATS = 32,
    MIN_SIGNAL = 4, /* in multiples of the timer's overhead */
};

/* A wait that has woken a GPU or a thread takes longer. */
static const double empty_wait_ms = 0.005;

static double wait_for_ablation(const struct repeated_draw *draw, enum ablation ablation,
                                size_t repeats) {
    double stamps_ms[2];
    repeated_draw_time(draw, ablation, repeats, false,
                       &(struct timer){TIMER_FINISH, .stamps_ms = stamps_ms});
    return stamps_ms[1] - stamps_ms[0];
}

static double wait_for_scissored(const struct repeated_draw *draw, size_t repeats) {
    double least_ms = __builtin_inf();
    for (size_t round = 0; round < PROBE_ROUNDS; round++) {
        double ms = wait_for_ablation(draw, ABLATION_SCISSORED, repeats);
        least_ms = MIN_OF(least_ms, ms);
    }
    return least_ms;
}

/*
 * A cut draw that is clipped away gives the GPU nothing, so its wait lacks the wake-up, which would
 * pass for vertex work. That is the part of a wait that does not grow with the repeats.
 */
static double find_missed_wake_up(const struct repeated_draw *draw,
                                  const struct probe_result *result) {
    const double max_draw_ms = 1; /* beyond which it does not matter */
    if (number_known(result->floor_ms) || result->order.expected_ms > max_draw_ms) {
        return 0;
    }
    double once_ms = wait_for_scissored(draw, 1);
    double twice_ms = wait_for_scissored(draw, 2);
    return CLAMP(2 * once_ms - twice_ms, 0, once_ms);
}

struct cpu_clocks {
    int64_t issuing_ns;
    int64_t shading_ns;
};

static struct cpu_clocks read_cpu_clocks(void) {
    if (!gl_current->quirks.shades_in_threads) {
        return (struct cpu_clocks){0};
    }
    int64_t all_ns = driver_threads_all_ns();
    int64_t helper_ns = driver_threads_helper_ns();
    return (struct cpu_clocks){real_time_read_ns(CLOCK_THREAD_CPUTIME_ID) + helper_ns,
                               all_ns - helper_ns};
}

/* Some kernels count CPU time only in whole ticks, which tell nothing of one draw. */
static struct crowded_reading wait_for_pixels(const struct repeated_draw *draw,
                                              enum ablation ablation, size_t repeats) {
    struct cpu_clocks before = read_cpu_clocks();
    double ms = wait_for_ablation(draw, ablation, repeats);
    struct cpu_clocks after = read_cpu_clocks();
    int64_t shading_ns = after.shading_ns - before.shading_ns;
    return (struct crowded_reading){ms, ns_to_ms(after.issuing_ns - before.issuing_ns),
                                    shading_ns % NS_PER_MS ? ns_to_ms(shading_ns) : 0};
}

struct waits {
    const struct repeated_draw *draw;
    size_t repeats;
    double wake_up_ms; /* which the cut draw's waits lack */
    double floor_ms;
    size_t count;
    size_t kinds[MAX_WAITS];
    struct crowded_reading readings[MAX_WAITS];
};

/* The floor takes its turns too. The least of its earlier readings would leave vertex work over. */
static void take_turn(struct waits *waits, size_t kind) {
    struct repeated_draw start = repeated_draw_cut(waits->draw);
    struct crowded_reading reading = {0};
    if (kind == FLOOR) {
        reading.ms =
            wait_for_ablation(&start, ABLATION_SCISSORED, waits->repeats) + waits->wake_up_ms;
    } else if (ablation_has(kind, EXPERIMENT_NULL_VIEWPORT)) {
        reading.ms = wait_for_ablation(waits->draw, kind, waits->repeats);
    } else {
        reading = wait_for_pixels(waits->draw, kind, waits->repeats);
    }
    waits->kinds[waits->count] = kind;
    waits->readings[waits->count++] = reading;
}

static double per_draw(const struct waits *waits, enum ablation ablation) {
    struct turns turns[FLOOR + 1] = {0};
    double pace = crowding_best_pace(waits->readings, waits->count);
    for (size_t i = 0; i < waits->count; i++) {
        turns_add(&turns[waits->kinds[i]],
                  crowding_undo(waits->readings[i], pace, waits->floor_ms));
    }
    double ms =
        turns_typical_ms(turns, FLOOR + 1, ablation) - turns_typical_ms(turns, FLOOR + 1, FLOOR);
    return ms / (double)waits->repeats;
}

/* A draw that is much of the frame is not averaged with others, and may not be probed again. */
static size_t count_rounds(const struct probe_order *order, double round_ms) {
    double share = (double)__builtin_popcount(order->strata) / UNIT_STRATA;
    double most = CLAMP(2 * share * MAX_ROUNDS, PROBE_ROUNDS, MAX_ROUNDS);
    return (size_t)CLAMP((order->is_hurried ? FIRST_ROUNDS_MS : ROUNDS_MS) / round_ms, 1, most);
}

void waited_probe_run(struct waited_probe probe, struct probe_result *result) {
    const double max_over_expected = 1.25;
    const struct repeated_draw *draw = probe.draw;
    const struct probe_order *order = &result->order;
    struct repeated_draw start = repeated_draw_cut(draw);
    double floor_ms = wait_for_scissored(&start, 1);
    result->floor_ms = floor_ms > empty_wait_ms ? floor_ms : UNKNOWN;
    double wake_up_ms = find_missed_wake_up(draw, result);
    floor_ms += wake_up_ms;
    double min_ms = MIN_SIGNAL * floor_ms;
    double draw_ms = number_known(order->weighed_ms) ? order->weighed_ms : order->expected_ms;
    /* A short draw's time in the frame may be mostly the driver's, or that of a wake-up. */
    if (draw_ms < MAX_REPEATS * floor_ms) {
        double alone_ms = wait_for_ablation(draw, ABLATION_FULL, 1) - floor_ms;
        draw_ms = MIN_OF(draw_ms, alone_ms);
    }
    struct waits waits = {draw, repeated_draw_count(draw_ms, min_ms, MAX_REPEATS), wake_up_ms,
                          floor_ms};
    result->noise_ms = floor_ms / (double)waits.repeats;
    size_t rounds = count_rounds(order, MAX_OF(draw_ms, min_ms));
    for (size_t step = 0; step < rounds * (FLOOR + 1); step++) {
        size_t kind = step % (FLOOR + 1);
        if (kind == FLOOR || repeated_draw_needs(kind, probe.has_textures)) {
            take_turn(&waits, kind);
        }
    }
    /* The first reading meets the work that the app has just handed to its other threads. */
    if (rounds == 1 && probe.has_textures &&
        per_draw(&waits, ABLATION_FULL) > max_over_expected * draw_ms) {
        take_turn(&waits, ABLATION_FULL);
    }
    double ms[ABLATION_COUNT];
    for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        bool is_timed = repeated_draw_needs(ablation, probe.has_textures);
        ms[ablation] = per_draw(&waits, is_timed ? ablation : ABLATION_FULL);
    }
    units_estimate(ms, result->units);
    /* The app's own target may have more samples or more images. */
    bool was_held_up = probe.has_plain_target && order->weighed_ms > units_sum(result->units);
    if (order->weighed_ms > min_ms && !was_held_up) {
        result->real_ms = order->weighed_ms;
    }
}
