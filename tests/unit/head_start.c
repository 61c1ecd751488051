/* When a running app's frame gets a head start, and which times count as the GPU's busy time. */
#include "profiler/live/head_start.h"
#include "base/real_time.h"
#include "tests/unit/unit.h"

static struct head_start after_a_frame(double issue_ms, double gpu_ms) {
    struct head_start head_start = {0};
    struct issued_frame frame = {issue_ms, .was_checked = true};
    head_start_note_frame(&head_start, frame, 0);
    head_start_note_time(&head_start, frame, gpu_ms, 0);
    return head_start;
}

TEST(timestamps_give_the_busy_time_only_if_the_gpu_cannot_have_waited) {
    struct head_start head_start = {0};
    assert_false(head_start_note_time(&head_start, (struct issued_frame){0.7}, 0.72, 0));
    assert_true(head_start_is_due(&head_start, 0));
    assert_true(head_start_note_time(&head_start, (struct issued_frame){0.1}, 9, 0));
    struct issued_frame ahead = {0.7, .was_ahead = true};
    assert_true(head_start_note_time(&head_start, ahead, 0.27, 0));
    assert_false(head_start_is_due(&head_start, 100 * NS_PER_MS));
}

TEST(a_head_start_outlasts_the_issuing_and_grows_once_it_has_run_out) {
    assert_near(head_start_ms(&(struct head_start){0}, 1), 0);
    struct head_start head_start = after_a_frame(0.7, 0.72);
    double first_ms = head_start_ms(&head_start, 1);
    assert_true(first_ms > 0.7 && first_ms < 1.4);
    head_start_note_frame(&head_start, (struct issued_frame){0.9, first_ms, 0.5, true}, 0);
    assert_true(head_start_ms(&head_start, 1) > 1.2 * first_ms);
}

TEST(head_starts_keep_within_half_a_percent_of_the_run_time) {
    struct head_start head_start = after_a_frame(4, 4);
    head_start_note_frame(&head_start, (struct issued_frame){4, 6, 2, true, true}, 0);
    assert_false(head_start_is_due(&head_start, 999 * NS_PER_MS));
    assert_true(head_start_is_due(&head_start, 1001 * NS_PER_MS));
}

TEST(head_starts_for_a_viewer_alone_take_a_quarter_of_that) {
    struct head_start head_start = after_a_frame(4, 4);
    head_start_note_frame(&head_start,
                          (struct issued_frame){4, 6, 2, true, true, .is_thrifty = true}, 0);
    assert_false(head_start_is_due(&head_start, 3999 * NS_PER_MS));
    assert_true(head_start_is_due(&head_start, 4001 * NS_PER_MS));
}

TEST(no_head_start_makes_a_frame_miss_its_refresh) {
    struct head_start head_start = after_a_frame(10, 16);
    assert_near(head_start_ms(&head_start, 16.7), 0);
    head_start = after_a_frame(6, 7);
    assert_true(head_start_ms(&head_start, 16.7) > 6);
    head_start = after_a_frame(28, 29);
    assert_true(head_start_ms(&head_start, 30) > 28);
}

TEST(neither_one_slow_frame_nor_a_short_head_start_ends_them_for_good) {
    struct head_start head_start = after_a_frame(8, 20);
    assert_near(head_start_ms(&head_start, 8.5), 0);
    head_start_note_time(&head_start, (struct issued_frame){8}, 8.1, 0);
    double first_ms = head_start_ms(&head_start, 8.5);
    assert_true(first_ms > 8);
    head_start_note_frame(&head_start, (struct issued_frame){11, first_ms, 0.5, true}, 0);
    double second_ms = head_start_ms(&head_start, 8.5);
    assert_true(second_ms > first_ms && second_ms < 1.5 * 8.5);
}

TEST(a_sampled_frame_does_not_take_the_turn_of_a_whole_one) {
    struct head_start head_start = after_a_frame(4, 4);
    struct issued_frame sampled = {4, 6, 2, true, true, .is_sampled = true};
    head_start_note_frame(&head_start, sampled, 0);
    head_start_note_time(&head_start, sampled, 0.5, 0);
    assert_true(head_start_is_due(&head_start, 0));
}

TEST(a_gpu_that_has_lowered_its_clock_gets_fewer_filler_draws) {
    assert_near(head_start_filler_ms(&(struct head_start){0}, 0.1), 0.1);
    assert_near(head_start_filler_ms(&(struct head_start){.filler_draw_ms = 0.35}, 0.1), 0.35);
    assert_near(head_start_filler_ms(&(struct head_start){.filler_draw_ms = 50}, 0.1), 0.8);
}
