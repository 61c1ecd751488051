#include "profiler/live/likely_limit.h"
#include "base/number.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

struct scene {
    double ms[PART_COUNT];
    double gpu_ms;
    double workers_ms;
    struct limit_hints hints;
};

static struct frame_duration duration_of(const double *ms) {
    struct frame_duration time = {.parts.is_timed = true};
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        time.parts.ms[part] = ms[part];
        time.frame_ms += ms[part];
    }
    time.busy_ms = time.frame_ms - ms[PART_IDLE];
    return time;
}

/* Each timed frame comes after some that are not. */
static const char *show(struct limit_watch *watch, struct scene scene, int timed_frames) {
    struct frame_duration time = duration_of(scene.ms);
    time.app_threads_ms = scene.workers_ms;
    scene.hints.idle_share = scene.ms[PART_IDLE] / time.frame_ms;
    struct watched_frame frame = watch_frame(&time, NULL, 10);
    frame.of[WATCHED_GPU] = scene.gpu_ms;
    for (int i = 0; i < timed_frames; i++) {
        for (int j = 0; j < 25; j++) {
            limit_watch_note(watch, &time, 0);
        }
        limit_watch_judge(watch, &frame, &scene.hints);
    }
    return watch->shown.text;
}

TEST(the_likely_limit_is_the_largest_part_of_the_frame) {
    const struct {
        struct scene scene; /* app, driver, GPU wait, present, blocked, idle, HUD */
        const char *text;
        double share;
    } cases[] = {
        {{{8, 1, 0, 1}, 2}, "the app's CPU work", 0.8},
        {{{0, 1, 0, 1, 8}, 2}, "the app waiting outside GL", 0.8},
        {{{0, 1, 0, 1, 8}, 2, 8}, "the app's other threads", 0.8},
        {{{2, 7, 0, 1}, 2}, "GL calls", 0.7},
        {{{1, 9}, 9.5}, "the GPU, and GL calls", 0.95},
        {{{1, 1, 0, 8}, 9}, "the GPU", 0.9},
        {{{1, 1, 0, 8}, 9, .hints = {{1, 6, 1, 1}}}, "the GPU (fragment)", 0.9},
        {{{1, 1, 8}, UNKNOWN}, "the GPU", 0.8},
        {{{1, 1, 0, 8}, 0}, "the present", 0.8},
        {{{1, 1, 0, 8}, UNKNOWN}, "the present", 0.8},
        {{{1, 1, 0, 8}, 2, .hints.has_vsync = true}, "vsync", 0.6},
        {{{1, 1, 0, 8}, 9.5, .hints.has_vsync = true}, "the GPU", 0.95},
        {{{2, 1, 0, 1, 0, 0, 6}, 1}, "vhud's own HUD", 0.6},
        {{{1, 1, 0, 0, 0, 8}, 1}, "idle", UNKNOWN},
        {{{1, 0.5, 0, 0, 0, 8.5}, 9}, "the GPU", 1},
        {{{5, 4.5, 0, 0.5}, 1}, "the app's CPU work, and GL calls", 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct limit_watch watch = {0};
        assert_string_equal(show(&watch, cases[i].scene, 4), cases[i].text);
        assert_int_equal(number_known(watch.shown.share), number_known(cases[i].share));
        assert_false(__builtin_fabs(watch.shown.share - cases[i].share) > 1e-6);
    }
}

TEST(a_frame_or_two_say_nothing_and_neither_do_those_before_an_experiment) {
    const struct scene scene = {{8, 1}, 2};
    struct limit_watch watch = {0};
    assert_string_equal(show(&watch, scene, 2), "");
    assert_string_equal(show(&watch, scene, 1), "the app's CPU work");
    struct frame_duration time = duration_of(scene.ms);
    limit_watch_note(&watch, &time, EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS));
    assert_string_equal(watch.shown.text, "");
}

TEST(it_holds_steady_while_two_costs_take_turns_and_follows_a_real_change) {
    const char *both = "the app's CPU work, and GL calls";
    struct limit_watch watch = {0};
    for (int turn = 0; turn < 10; turn++) {
        assert_string_equal(show(&watch, (struct scene){{5, 4.2}, 1}, 20), both);
        assert_string_equal(show(&watch, (struct scene){{4.2, 5}, 1}, 20), both);
        assert_string_equal(show(&watch, (struct scene){{1, 1, 0, 0, 90}, 1}, 1), both);
    }
    assert_string_equal(show(&watch, (struct scene){{1, 9}, 1}, 20), "GL calls");
}

TEST(it_never_names_a_unit_that_the_loads_put_behind_another) {
    const struct {
        double raster_ms;
        const char *text;
    } steps[] = {
        {3.3, "the GPU"}, {4, "the GPU (raster)"}, {3.3, "the GPU (raster)"}, {2.5, "the GPU"}};
    struct limit_watch watch = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct scene scene = {{1, 1, 0, 8}, 9, .hints = {{1, 1, 3, steps[i].raster_ms}}};
        assert_string_equal(show(&watch, scene, 4), steps[i].text);
    }
}

static double noise(unsigned *seed) {
    return (double)rand_r(seed) / RAND_MAX - 0.5;
}

/* With a period, each frame ends at the next refresh, give or take the wake-up. */
static bool follows_display(double work_ms, double variation_ms, double present_ms,
                            double period_ms, unsigned seed) {
    struct pacing pacing = {0};
    double now_ms = 0;
    for (int frame = 1; frame <= PACING_FRAMES; frame++) {
        double ms[PART_COUNT] = {[PART_APP] = work_ms + variation_ms * noise(&seed)};
        ms[PART_PRESENT] = (period_ms ? frame * period_ms - now_ms - ms[PART_APP] : present_ms) +
                           0.2 * noise(&seed);
        struct frame_duration time = duration_of(ms);
        now_ms += time.frame_ms;
        pacing_add(&pacing, &time);
    }
    return pacing_follows_display(&pacing, false);
}

TEST(vsync_needs_frames_that_keep_a_refresh_period_whatever_their_work) {
    for (unsigned seed = 1; seed <= 20; seed++) {
        assert_true(follows_display(6, 4, 0, 1000 / 60.0, seed));
        assert_true(follows_display(1, 0.01, 0, 1000 / 144.0, seed));
        assert_false(follows_display(6, 1, 10.67, 0, seed));
        assert_false(follows_display(6, 4, 0, 27, seed));
    }
}
