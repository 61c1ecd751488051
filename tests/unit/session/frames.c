/* A frame's phases, its plan, and what is published of it. */
#include "base/file.h"
#include "inject/control/status.h"
#include "inject/session/parts/meter.h"
#include "tests/unit/session/fake_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *calls_of_next_frame(void) {
    text_clear(&fake.calls);
    fake_present(1);
    return text_string(&fake.calls);
}

static const struct sample *newest_sample(size_t surface) {
    return history_sample(&fake_surfaces[surface].history, 0);
}

static bool has_time(size_t surface) {
    return number_known(newest_sample(surface)->values[COUNTER_FRAME_MS]);
}

TEST(a_frame_is_planned_drawn_collected_and_published) {
    FAKE_START("--mode", "dashboard");
    assert_string_equal(text_string(&fake.calls), "begin_frame ");
    assert_string_equal(calls_of_next_frame(),
                        "end_drawing collect draw_hud PRESENT end_present "
                        "discard_counts begin_frame ");
    assert_near(status_read_counter("frame"), 1);
    assert_near(status_read_counter("draws"), FAKE_DRAWS);
    assert_near(status_read_counter("triangles"), 10 * FAKE_DRAWS);
}

TEST(the_app_gets_the_result_of_the_drivers_present) {
    FAKE_START("--mode", "compact");
    assert_true(fake_present_on(&fake_surfaces[0]));
    fake.fails_to_present = true;
    assert_false(fake_present_on(&fake_surfaces[0]));
}

TEST(a_hidden_hud_asks_nothing_of_the_api) {
    fake.gpu_timing = GPU_TIMING_QUERIES;
    FAKE_START("--mode", "hidden");
    for (int frame = 0; frame < 5; frame++) {
        fake_present(1);
        const struct frame_plan *plan = &fake.plan;
        assert_false(plan->shows_hud || plan->times_calls || plan->checks_errors || plan->audits ||
                     plan->captures || plan->tracks_persistence || plan->expects_sampling);
        assert_int_equal(plan->gpu_method, GPU_UNTIMED);
    }
    assert_int_equal(fake.huds_drawn, 0);
}

TEST(where_something_else_ends_the_frames_a_present_only_shows_the_hud) {
    FAKE_START("--frame-end", "finish");
    text_clear(&fake.calls);
    session_end_frame(&fake_surfaces[0], false);
    assert_string_equal(text_string(&fake.calls), "end_drawing collect begin_frame ");
    assert_string_equal(calls_of_next_frame(), "draw_hud PRESENT end_present ");
    assert_near(status_read_counter("frame"), 1);
}

TEST(a_freeze_takes_the_time_of_every_surfaces_frame_and_of_no_later_one) {
    FAKE_START("--mode", "hidden", "--at", "5:freeze; resume");
    const bool is_timed[] = {false, true, false, true};
    for (size_t round = 0; round < COUNT_OF(is_timed); round++) {
        for (size_t surface = 0; surface < 2; surface++) {
            fake_present_on(&fake_surfaces[surface]);
            assert_int_equal(has_time(surface), is_timed[round]);
            assert_int_equal(fake_surfaces[surface].number, surface + 1);
        }
    }
}

TEST(a_late_gpu_time_is_credited_to_its_own_frame) {
    fake.gpu_timing = GPU_TIMING_QUERIES;
    fake.gpu_latency = 2;
    FAKE_START("--mode", "dashboard");
    fake_present(7);
    const struct frame_record *record = meter_record(&fake_surfaces[0]);
    assert_int_equal(record->number, 7);
    assert_int_equal(record->late_count, 1);
    assert_int_equal(record->late[0].frame, 5);
    assert_near(status_read_counter("gpu_ms") * 1e5, 5);
}

TEST(a_gpu_that_is_costly_to_wait_for_is_not_waited_for) {
    fake.gpu_timing = GPU_TIMING_COSTLY_WAIT;
    FAKE_START("--mode", "dashboard");
    fake_present(1);
    assert_true(fake.plan.reports_call_times && fake.plan.times_calls);
    assert_int_equal(fake.plan.gpu_method, GPU_UNTIMED);
}

TEST(a_gpu_that_is_free_to_wait_for_is_timed_by_a_wait) {
    fake.gpu_timing = GPU_TIMING_FREE_WAIT;
    FAKE_START("--mode", "dashboard");
    fake_present(1);
    assert_true(fake.plan.reports_call_times && fake.plan.times_calls);
    assert_int_equal(fake.plan.gpu_method, GPU_BY_FINISH);
}

TEST(a_scripts_experiment_is_prepared_for_and_starts_in_its_frame) {
    FAKE_START("--at", "20:experiment no-draws on; experiment no-vsync on");
    fake_present(5);
    assert_false(fake.plan.tracks_persistence);
    fake_present(13);
    assert_true(fake.plan.tracks_persistence);
    fake_present(1);
    assert_int_equal(newest_sample(0)->experiments, 0);
    assert_false(fake.vsync_is_off);
    fake_present(1);
    assert_int_equal(newest_sample(0)->experiments,
                     EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS) | EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC));
    assert_true(fake.vsync_is_off);
}

TEST(a_diagnosis_overrides_the_users_experiments_and_then_gives_them_back) {
    const unsigned users = EXPERIMENT_BIT(EXPERIMENT_NO_BLEND);
    FAKE_START("--mode", "hidden", "--experiment", "no-blend");
    struct request *request = fake_post("diagnose");
    unsigned tried = 0;
    fake_present(1);
    while (!fake_answer(request, 0)) {
        struct json status = JSON_ON_ONE_LINE;
        json_begin_object(&status, NULL);
        status_write(&status);
        assert_contains(text_string(&status.text), "\"experiments\": [\"no-blend\"]");
        text_finish(&status.text);
        text_clear(&fake.calls);
        usleep(1000);
        fake_present(1);
        tried |= newest_sample(0)->experiments;
    }
    assert_true(tried & EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS));
    assert_int_equal(newest_sample(0)->experiments, users);
    assert_contains(fake_answer(request, 0), "\"ok\": true");
    request_release(request);
}

TEST(once_vhud_has_stepped_back_a_present_only_passes_through) {
    FAKE_START("--experiment", "2x2");
    fake_present(2);
    text_clear(&fake.calls);
    session_step_back();
    assert_string_equal(text_string(&fake.calls), "stop abandon_frame ");
    assert_string_equal(calls_of_next_frame(), "abandon_frame PRESENT end_present ");
    assert_near(status_read_counter("frame"), 2);
}

/* Returns the exit status of a child that presents until the session ends it. */
static int run_to_the_end(const char *script) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        FAKE_START("--frames", "4", "--log", "frames.csv", "--at", script);
        fake_present(5);
        _exit(99);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

TEST(the_last_frame_ends_the_app_with_its_log_complete) {
    assert_int_equal(run_to_the_end("2:mark half"), 0);
    char log[8192] = "";
    file_read_start("frames.csv", log, sizeof log - 1);
    size_t lines = 0;
    for (const char *end = log; (end = strchr(end, '\n')); end++) {
        lines++;
    }
    assert_int_equal(lines, 1 + 4);
    assert_contains(log, "\n4,");
}

TEST(a_scripts_failure_is_the_exit_status) {
    assert_int_equal(run_to_the_end("2:draw 1"), 1);
}
