#include "profiler/history.h"
#include "tests/unit/unit.h"

static void add_frames(struct history *history, int count, double ms, unsigned experiment_mask) {
    for (int i = 0; i < count; i++) {
        history_add(history, &(struct tally){0}, experiment_mask);
        history_set_time(history, ms);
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
