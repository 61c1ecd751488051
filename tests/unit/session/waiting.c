/* Commands that wait for a frame, cancelling them, and what ends with a viewer. */
#include "base/real_time.h"
#include "inject/clock/app_clock.h"
#include "inject/control/viewers.h"
#include "inject/session/idle.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/screen.h"
#include "tests/unit/session/fake_api.h"

#include <unistd.h>

enum {
    TIMEOUT_S = 60,
    SLOW_FRAME_MS = 200,
};

static void start(void) {
    FAKE_START("--mode", "hidden", "--set", "control=off");
    fake_present(1);
}

/* Serves the idle app until that command has its answer. */
static const char *await_answer(const struct request *request, size_t index) {
    int64_t deadline_ns = real_time_ns() + TIMEOUT_S * NS_PER_SECOND;
    while (!fake_answer(request, index) && real_time_ns() < deadline_ns) {
        idle_serve_requests();
        usleep(1000);
    }
    return fake_answer(request, index);
}

static const char *ask(const char *command) {
    return await_answer(fake_post(command), 0);
}

static void await_status(const char *part) {
    int64_t deadline_ns = real_time_ns() + TIMEOUT_S * NS_PER_SECOND;
    for (bool is_there = false; !is_there;) {
        assert_true(real_time_ns() < deadline_ns);
        struct request *request = fake_post("status");
        is_there = strstr(await_answer(request, 0), part);
        request_release(request);
    }
}

static struct request *post_as_viewer(uint64_t viewer, const char *commands) {
    struct request *request = request_parse(commands, ".", true, &(struct error){0});
    request->viewer = viewer;
    request_post(request);
    return request;
}

TEST(the_one_frame_that_an_idle_app_draws_is_frozen) {
    start();
    struct request *request = fake_post("freeze; status; resume");
    await_status("\"waiting_for_frame\": \"freeze\"");
    fake_present(1);
    assert_contains(fake_answer(request, 0), "\"frame\": 2, \"frozen\": true");
    assert_contains(fake_answer(request, 1), "\"task\": null");
    assert_contains(fake_answer(request, 1), "\"waiting_for_frame\": null");
}

TEST(a_command_that_waits_holds_up_its_own_line_and_no_other) {
    start();
    struct request *waiting = fake_post("profile; mode console");
    assert_contains(ask("mode compact"), "\"ok\": true");
    assert_null(fake_answer(waiting, 0));
    assert_null(fake_answer(waiting, 1));
}

TEST(cancel_gives_up_all_that_waits_and_nothing_that_follows_it) {
    start();
    struct request *armed = fake_post("freeze when draws > 10; draw 1");
    await_answer(armed, 0);
    struct request *freezing = fake_post("freeze; draw 1");
    struct request *profiling = fake_post("profile");
    struct request *cancelling = fake_post("cancel; freeze; resume");
    assert_contains(await_answer(cancelling, 0), "\"ok\": true");
    assert_contains(fake_answer(armed, 1), "'freeze when' was cancelled");
    assert_contains(fake_answer(freezing, 0), "\"error\": \"cancelled\"");
    assert_contains(fake_answer(freezing, 1), "the command before it was cancelled");
    assert_contains(fake_answer(profiling, 0), "\"error\": \"cancelled\"");
    fake_present(1);
    assert_contains(fake_answer(cancelling, 1), "\"frame\": 2, \"frozen\": true");
}

TEST(a_cancelled_freeze_captures_no_frame) {
    start();
    struct request *request = fake_post("freeze");
    await_status("\"waiting_for_frame\": \"freeze\"");
    assert_true(fake.plan.captures);
    assert_contains(ask("resume"), "\"ok\": true");
    assert_contains(fake_answer(request, 0), "\"error\": \"cancelled\"");
    assert_false(fake.plan.captures);
    await_status("\"waiting_for_frame\": null");
}

TEST(cancel_ends_a_diagnosis_of_a_running_app) {
    start();
    struct request *request = fake_post("diagnose");
    fake_present(3);
    assert_null(fake_answer(request, 0));
    struct request *cancelling = fake_post("cancel; status");
    fake_present(1);
    assert_contains(fake_answer(request, 0), "\"error\": \"cancelled\"");
    assert_contains(fake_answer(cancelling, 1), "\"task\": null");
}

TEST(the_commands_of_a_client_that_has_gone_never_run) {
    start();
    struct request *armed = fake_post("freeze when draws > 10; draw 1");
    struct request *request = fake_post("freeze; mode console");
    await_status("\"waiting_for_frame\": \"freeze\"");
    armed->is_abandoned = true;
    request->is_abandoned = true;
    fake_present(2);
    assert_null(strstr(text_string(&fake.calls), "freeze"));
    assert_contains(ask("status"), "\"mode\": \"hidden\"");
    assert_contains(ask("status"), "\"freeze_when\": null");
}

static uint64_t leaving_viewer;

static void remove_viewer(void) {
    viewers_remove(leaving_viewer);
}

TEST(a_viewers_freeze_ends_when_it_is_gone) {
    start();
    leaving_viewer = viewers_add();
    fake.while_frozen = remove_viewer;
    struct request *request = post_as_viewer(leaving_viewer, "freeze when draws > 0");
    fake_present(2);
    assert_contains(fake_answer(request, 0), "\"ok\": true");
    assert_contains(text_string(&fake.calls), "present_frozen resume close");
}

static void remove_viewer_and_ask(void) {
    static struct request *asking;
    remove_viewer();
    asking = asking ? asking : fake_post("status");
    if (!fake_answer(asking, 0)) {
        return;
    }
    assert_contains(fake_answer(asking, 0), "\"frozen\": true");
    fake.while_frozen = NULL;
    fake_post("mode console; resume");
}

TEST(a_freeze_that_another_began_outlasts_a_viewer) {
    start();
    leaving_viewer = viewers_add();
    fake.while_frozen = remove_viewer_and_ask;
    fake_post("freeze");
    post_as_viewer(leaving_viewer, "freeze");
    fake_present(2);
    assert_contains(ask("status"), "\"mode\": \"console\"");
}

TEST(a_viewers_pause_and_condition_end_when_it_is_gone) {
    start();
    uint64_t viewer = viewers_add();
    ask("speed 0.5");
    await_answer(post_as_viewer(viewer, "speed 0; freeze when draws > 10"), 1);
    assert_true(app_clock_speed() == 0);
    viewers_remove(viewer);
    assert_contains(ask("status"), "\"freeze_when\": null");
    assert_true(app_clock_speed() == 0.5);
}

TEST(an_app_that_draws_all_the_time_soon_stops_paying_for_copies) {
    start();
    assert_int_equal(fake.frames_kept, 1);
    fake_present(999);
    assert_in_range(fake.frames_kept, 10, 100);
}

static unsigned count_copies_of_slow_frame(void) {
    unsigned before = fake.frames_kept;
    usleep(SLOW_FRAME_MS * 1000);
    fake_present(1);
    return fake.frames_kept - before;
}

TEST(a_lone_hitch_is_not_copied_and_the_frames_of_an_app_that_sleeps_are) {
    start();
    for (bool was_quick = false; !was_quick;) {
        int64_t began_ns = real_time_ns();
        fake_present(20);
        was_quick = real_time_ns() - began_ns < SLOW_FRAME_MS * NS_PER_MS;
    }
    assert_int_equal(count_copies_of_slow_frame(), 0);
    assert_int_equal(count_copies_of_slow_frame(), 1);
}

TEST(a_hud_that_stays_hidden_asks_an_idle_app_for_no_frame) {
    FAKE_START("--mode", "hidden", "--set", "control=off", "--set", "last_frame=off");
    fake_present(1);
    fake_surfaces[0].native.is_window = true;
    assert_true(session_lock());
    hud_state_invalidate();
    assert_true(screen_show_idle(&fake_surfaces[0]));
    view_set_mode(hud_state_view(), MODE_COMPACT);
    hud_state_invalidate();
    assert_false(screen_show_idle(&fake_surfaces[0]));
    session_unlock();
}

TEST(a_run_of_a_set_length_starts_with_no_copies_and_a_picture_waits) {
    FAKE_START("--mode", "hidden", "--set", "control=off", "--frames", "100");
    fake_present(1);
    assert_int_equal(fake.frames_kept, 0);
    struct request *request = fake_post("target /dev/null");
    await_status("\"waiting_for_frame\": \"target\"");
    assert_null(fake_answer(request, 0));
}
