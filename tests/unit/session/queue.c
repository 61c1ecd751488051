/* The command queue: what runs when, and what a failure takes with it. */
#include "tests/unit/session/fake_api.h"

TEST(a_command_that_needs_no_frame_runs_at_once) {
    FAKE_START("--mode", "dashboard");
    struct request *request = fake_post("mode hidden");
    assert_null(fake_answer(request, 0));
    session_run_requests();
    assert_contains(fake_answer(request, 0), "\"ok\": true, \"command\": \"mode\"");
    fake_present(1);
    assert_int_equal(fake.huds_drawn, 0);
    request_release(request);
}

TEST(a_freeze_waits_for_a_captured_frame_and_holds_up_what_follows) {
    FAKE_START("--mode", "hidden");
    struct request *first = fake_post("freeze; draw 2");
    struct request *second = fake_post("draw next; resume");
    fake_present(1);
    assert_true(fake.plan.captures);
    assert_null(fake_answer(first, 0));
    assert_null(fake_answer(second, 0));

    text_clear(&fake.calls);
    fake_present(1);
    assert_contains(fake_answer(first, 0), "\"frame\": 2, \"frozen\": true, \"draw\": 3");
    assert_contains(fake_answer(first, 1), "\"draw\": 2");
    assert_contains(fake_answer(second, 0), "\"draw\": 3");
    assert_contains(fake_answer(second, 1), "\"frozen\": false");
    assert_contains(text_string(&fake.calls),
                    "collect freeze open resume close release_capture PRESENT ");
    assert_int_equal(fake.captures_planned, 1);
    assert_int_equal(fake.captures_alive, 0);
    request_release(first);
    request_release(second);
}

TEST(a_refused_capture_is_tried_again) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze; resume");
    fake.refusal = "it is too large";
    fake_present(3);
    assert_null(fake_answer(request, 0));
    fake.refusal = NULL;
    fake_present(1);
    assert_contains(fake_answer(request, 0), "\"frame\": 4, \"frozen\": true");
    assert_contains(fake_answer(request, 0),
                    "\"refused\": {\"frame\": 2, \"draws\": 3, \"reason\": \"it is too large\"}");
    request_release(request);
}

TEST(a_frame_that_is_unlike_the_refused_one_does_not_take_its_place) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze; resume");
    fake.refusal = "it is too large";
    fake.extra_draws = 14187;
    fake_present(2);
    fake.refusal = NULL;
    fake.extra_draws = 0;
    fake_present(1);
    assert_contains(fake_answer(request, 0),
                    "it is too large. That was frame 2, of 14190 draws; frame 3 has 3");
    assert_null(strstr(text_string(&fake.calls), "freeze"));
    assert_int_equal(fake.captures_alive, 0);
    struct request *again = fake_post("freeze; resume");
    fake_present(2);
    assert_contains(fake_answer(again, 0), "\"left_out\": null, \"refused\": null");
    request_release(request);
    request_release(again);
}

TEST(the_status_of_a_partial_frame_says_what_is_left_out) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze; status; resume");
    fake.left_out = "50 draws of another thread";
    fake.extra_draws = 50;
    fake_present(2);
    assert_contains(fake_answer(request, 1),
                    "\"left_out\": {\"draws\": 50, \"text\": \"50 draws of another thread\"}");
    request_release(request);
}

TEST(a_freeze_that_is_always_refused_fails_with_the_commands_that_count_on_it) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze; draw 1; resume; mode compact");
    struct request *other = fake_post("panel memory on");
    fake.refusal = "it is too large";
    fake_present(6);
    assert_int_equal(fake.captures_planned, 5);
    assert_contains(fake_answer(request, 0), "the frame cannot be frozen, because it is too large");
    assert_contains(fake_answer(request, 1), "it was not run, since the command before it failed");
    assert_contains(fake_answer(request, 2), "\"ok\": true");
    assert_contains(fake_answer(request, 3), "\"ok\": true");
    assert_contains(fake_answer(other, 0), "\"ok\": true");
    request_release(request);
    request_release(other);
}

TEST(an_ordinary_failure_does_not_stop_the_line) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze; draw 4; draw 1; resume; draw 1");
    fake_present(2);
    assert_contains(fake_answer(request, 1), "there is no draw 4; the range is 1-3");
    assert_contains(fake_answer(request, 2), "\"draw\": 1");
    assert_contains(fake_answer(request, 4), "no frame is frozen; use 'freeze' first");
    request_release(request);
}

TEST(no_watched_frame_of_a_diagnosis_is_captured_for_a_later_freeze) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("diagnose; freeze; resume");
    fake_present(10);
    assert_null(fake_answer(request, 0));
    assert_int_equal(fake.captures_planned, 0);
    request_release(request);
}

TEST(an_experiment_that_the_api_lacks_is_refused) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("experiment wireframe on; experiment 2x2 on");
    fake_present(2);
    assert_contains(fake_answer(request, 0), "the experiment wireframe does not work with Fake");
    assert_int_equal(fake.plan.expected_experiments, EXPERIMENT_BIT(EXPERIMENT_2X2));
    request_release(request);
}

TEST(a_condition_holds_up_its_own_request_and_no_other) {
    FAKE_START("--mode", "hidden");
    struct request *waiting = fake_post("freeze when draws > 10; draw 1; resume");
    struct request *other = fake_post("status");
    fake_present(5);
    assert_contains(fake_answer(waiting, 0), "\"frozen\": false");
    assert_null(fake_answer(waiting, 1));
    assert_contains(fake_answer(other, 0), "\"freeze_when\": \"draws > 10\"");
    assert_int_equal(fake.captures_alive, 0);
    fake.extra_draws = 8;
    fake_present(1);
    assert_contains(fake_answer(waiting, 1), "\"frame\": 6, \"frozen\": true");
    assert_false(fake.plan.captures);
    request_release(waiting);
    request_release(other);
}

TEST(a_resume_cancels_a_condition_and_fails_what_counts_on_it) {
    FAKE_START("--mode", "hidden");
    struct request *waiting = fake_post("freeze when draws > 10; draw 1");
    fake_present(2);
    request_release(fake_post("resume"));
    fake_present(1);
    assert_contains(fake_answer(waiting, 1), "it was not run");
    assert_false(fake.plan.captures);
    request_release(waiting);
}

TEST(a_frame_that_met_a_condition_and_was_refused_is_not_silently_replaced) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze when draws > 0; status; resume");
    fake.refusal = "it is too large";
    fake_present(2);
    fake.refusal = NULL;
    fake_present(1);
    assert_contains(fake_answer(request, 1), "It is not the first: frame 2 met 'draws > 0'");
    request_release(request);
}

TEST(a_condition_gives_up_on_frames_that_are_all_refused) {
    FAKE_START("--mode", "hidden");
    struct request *request = fake_post("freeze when draws > 0; draw 1");
    fake.refusal = "it is too large";
    fake_present(6);
    assert_contains(fake_answer(request, 1), "it was not run");
    assert_false(fake.plan.captures);
    request_release(request);
}
