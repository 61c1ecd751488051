#include "profiler/history.h"
#include "tests/unit/durations.h"
#include "tests/unit/unit.h"

static void add_frames(struct history *history, int count, double ms, unsigned experiment_mask) {
    for (int i = 0; i < count; i++) {
        history_add(history, &(struct tally){0}, experiment_mask);
        history_set_time(history, BUSY_FRAME(ms));
    }
}

TEST(the_time_before_an_experiment_outlives_the_history) {
    static struct history history;
    add_frames(&history, 20, 16, 0);
    add_frames(&history, 1, 500, 1);
    assert_false(number_known(history_after_ms(&history, 1)));
    add_frames(&history, 2 * HISTORY_FRAMES, 4, 1);
    add_frames(&history, 20, 2, 3);
    assert_near(history_before_ms(&history), 16);
    assert_near(history_after_ms(&history, 3), 2);
}

TEST(frames_of_unknown_time_are_left_out_of_the_mean) {
    static struct history history;
    add_frames(&history, 1, UNKNOWN, 0);
    assert_false(number_known(history_frame_ms(&history)));
    add_frames(&history, 3, 10, 0);
    assert_near(history_frame_ms(&history), 10);
}

TEST(the_lows_are_the_means_of_the_slowest_frames) {
    static struct lows lows;
    for (int frame = 0; frame < 2000; frame++) {
        double ms = frame == 7 ? 100 : frame % 100 == 0 ? 30 : 10;
        lows_add(&lows, ms, ms);
        assert_int_equal(frame == 98 && number_known(lows_spread(&lows).low_ms), false);
    }
    struct spread spread = lows_spread(&lows);
    assert_near(spread.low_ms, (100 + 19 * 30) / 20.0);
    assert_near(spread.lowest_ms, (100 + 30) / 2.0);
    assert_near(spread.top_ms, 40);
    assert_int_equal(spread.bins[7], 1979);
    assert_int_equal(spread.bins[22], 20);
    assert_int_equal(spread.bins[LOWS_BINS - 1], 1);
}

TEST(a_sampled_counter_is_carried_until_it_is_stale_or_the_experiments_change) {
    static struct history history;
    for (unsigned experiment_mask = 0; experiment_mask < 2; experiment_mask++) {
        add_frames(&history, 1, 10, 0);
        sample_set(history_newest(&history), COUNTER_GPU_MS, 3);
        add_frames(&history, 5, 10, 0);
        assert_near(history_newest(&history)->values[COUNTER_GPU_MS], 3);
        assert_false(sample_has_own(history_newest(&history), COUNTER_GPU_MS));
        add_frames(&history, experiment_mask ? 1 : 600, 10, experiment_mask);
        assert_false(number_known(history_newest(&history)->values[COUNTER_GPU_MS]));
    }
}

static void add_idle_frames(struct history *history, int count, double frame_ms, double busy_ms) {
    for (int i = 0; i < count; i++) {
        history_add(history, &(struct tally){0}, 0);
        history_set_time(history, &(struct frame_duration){frame_ms, busy_ms});
    }
}

TEST(an_animation_that_starts_at_each_tap_has_its_own_rate_and_no_low_below_it) {
    static struct history history;
    for (int tap = 0; tap < 20; tap++) {
        add_idle_frames(&history, 1, 1800, 4);
        add_idle_frames(&history, 12, 16, 3);
    }
    assert_near(history_frame_ms(&history), 16);
    assert_near(history.spread.low_ms, 16);
    assert_true(history_is_idling(&history));
    assert_near(history_after_ms(&history, 0), 3);
    add_idle_frames(&history, 2, 1800, 90);
    assert_near(history.spread.low_ms, 90);
}

TEST(an_app_that_draws_only_now_and_then_has_no_frame_rate) {
    static struct history history;
    add_idle_frames(&history, 100, 16, 16);
    assert_false(history_has_pauses(&history));
    add_idle_frames(&history, 3, 1000, 5);
    assert_false(number_known(history_frame_ms(&history)));
    assert_near(history_idle_share(&history), 0.995);
}

TEST(a_carried_part_never_exceeds_its_frame) {
    static struct history history;
    const struct frame_parts parts[] = {
        {true, {[PART_APP] = 2, [PART_DRIVER] = 6, [PART_PRESENT] = 2}},
        {false, {[PART_APP] = 4, [PART_PRESENT] = 6}},
        {false, {[PART_APP] = 10}},
    };
    const double driver_ms[] = {6, 3, 6};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        history_add(&history, &(struct tally){0}, 0);
        history_set_time(&history, &(struct frame_duration){10, 10, .parts = parts[i]});
        assert_near(history_newest(&history)->values[COUNTER_DRIVER_MS], driver_ms[i]);
    }
}
