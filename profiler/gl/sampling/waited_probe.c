#include "profiler/gl/sampling/waited_probe.h"

#include "base/number.h"
#include "profiler/turns.h"

enum {
    /* A draw gets as many rounds as fit into this. */
    ROUNDS_MS = 1,
    FIRST_ROUNDS_MS = 32,
    MAX_ROUNDS = 9,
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

static double wait_for_floor(const struct repeated_draw *draw, size_t repeats) {
    struct repeated_draw start = repeated_draw_cut(draw);
    return wait_for_scissored(&start, repeats);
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

struct waits {
    const struct repeated_draw *draw;
    size_t repeats;
    double floor_ms; /* for all the repeats */
};

static double per_draw(struct waits waits, double ms) {
    return (ms - waits.floor_ms) / (double)waits.repeats;
}

static void read_ablations(struct waits waits, size_t rounds, bool has_textures, double *ms) {
    struct turns turns[ABLATION_COUNT] = {0};
    for (size_t step = 0; step < rounds * ABLATION_COUNT; step++) {
        enum ablation ablation = step % ABLATION_COUNT;
        if (repeated_draw_needs(ablation, has_textures)) {
            turns_add(&turns[ablation], wait_for_ablation(waits.draw, ablation, waits.repeats));
        }
    }
    for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        enum ablation timed =
            repeated_draw_needs(ablation, has_textures) ? ablation : ABLATION_FULL;
        ms[ablation] = per_draw(waits, turns_typical_ms(turns, ABLATION_COUNT, timed));
    }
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
    double floor_ms = wait_for_floor(draw, 1);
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
    struct waits waits = {draw, repeated_draw_count(draw_ms, min_ms, MAX_REPEATS), floor_ms};
    result->noise_ms = floor_ms / (double)waits.repeats;
    size_t rounds = count_rounds(order, MAX_OF(draw_ms, min_ms));
    if (waits.repeats > 1) {
        waits.floor_ms = wait_for_floor(draw, waits.repeats) + wake_up_ms;
    }
    double ms[ABLATION_COUNT];
    read_ablations(waits, rounds, probe.has_textures, ms);
    /* The first reading meets the work that the app has just handed to its other threads. */
    if (rounds == 1 && probe.has_textures && ms[ABLATION_FULL] > max_over_expected * draw_ms) {
        double again_ms = per_draw(waits, wait_for_ablation(draw, ABLATION_FULL, waits.repeats));
        ms[ABLATION_FULL] = MIN_OF(ms[ABLATION_FULL], again_ms);
    }
    units_estimate(ms, result->units);
    /* The app's own target may have more samples or more images. */
    bool was_held_up = probe.has_plain_target && order->weighed_ms > units_sum(result->units);
    if (order->weighed_ms > min_ms && !was_held_up) {
        units_fit_pixels(result->units, order->weighed_ms);
    }
}
