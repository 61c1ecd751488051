#include "profiler/frame_clock.h"

#include "base/number.h"
#include "base/real_time.h"
#include "tests/unit/unit.h"

struct run {
    struct frame_clock clock;
    struct frame_reading now;
};

#define FRAME(run, ...) add_frame(run, (double[ACCOUNT_PART_COUNT]){__VA_ARGS__})

static void pass_time(struct run *run, const double *ms) {
    for (enum frame_part part = 0; part < ACCOUNT_PART_COUNT; part++) {
        int64_t ns = (int64_t)(ms[part] * NS_PER_MS);
        run->now.totals.ns[part] += ns;
        run->now.totals.at_ns += ns;
        run->now.own_everywhere_ns += part == PART_DISTURBANCE ? ns : 0;
    }
}

static struct frame_duration add_frame(struct run *run, const double *ms) {
    pass_time(run, ms);
    struct frame_duration time = frame_clock_add(&run->clock, &run->now);
    double sum_ms = 0;
    for (enum frame_part part = 0; part < PART_COUNT; part++) {
        sum_ms += time.parts.ms[part];
    }
    if (number_known(sum_ms)) {
        assert_near(sum_ms, time.frame_ms);
    }
    return time;
}

/* Frames of 4 ms of work and 12 ms in that wait. */
static struct run settle(enum frame_part wait) {
    struct run run = {0};
    double ms[ACCOUNT_PART_COUNT] = {[PART_APP] = 4};
    ms[wait] = 12;
    assert_false(number_known(add_frame(&run, ms).frame_ms));
    for (int frame = 0; frame < 5; frame++) {
        assert_near(add_frame(&run, ms).disturbed_ms, 0);
    }
    return run;
}

TEST(vhuds_work_is_taken_out_of_a_frame_and_marks_it) {
    struct run run = settle(PART_PRESENT);
    struct frame_duration time =
        FRAME(&run, [PART_APP] = 4, [PART_PRESENT] = 12, [PART_DISTURBANCE] = 300);
    assert_near(time.frame_ms, 16);
    assert_near(time.disturbed_ms, 300);
}

TEST(a_hitch_survives_every_kind_of_disturbance) {
    struct run run = settle(PART_PRESENT);
    assert_near(FRAME(&run, [PART_APP] = 150, [PART_DISTURBANCE] = 500).frame_ms, 150);
    /* The forced wait costs at most the overlap with the usual 4 ms of work. */
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_FORCED_WAIT] = 150).frame_ms, 150);
    assert_near(FRAME(&run, [PART_APP] = 150, [PART_FORCED_WAIT] = 16).frame_ms, 162);
}

TEST(a_forced_wait_that_replaces_the_apps_own_costs_nothing) {
    struct run run = settle(PART_PRESENT);
    struct frame_duration time = FRAME(&run, [PART_APP] = 4, [PART_FORCED_WAIT] = 12);
    assert_near(time.frame_ms, 16);
    assert_near(time.own_ms, 0);
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_FORCED_WAIT] = 16).frame_ms, 16);
}

TEST(work_that_a_frame_cap_absorbs_does_not_shorten_the_frame) {
    struct run run = settle(PART_BLOCKED);
    struct frame_duration time =
        FRAME(&run, [PART_APP] = 4, [PART_BLOCKED] = 7, [PART_DISTURBANCE] = 5);
    assert_near(time.frame_ms, 16);
    assert_near(time.parts.ms[PART_HUD], 5);
    assert_near(time.own_ms, 5);
    /* This frame is short because it has less work. */
    assert_near(FRAME(&run, [PART_APP] = 1, [PART_BLOCKED] = 12, [PART_DISTURBANCE] = 5).frame_ms,
                13);
}

TEST(work_that_takes_the_place_of_idle_time_is_not_busy_time) {
    struct run run = settle(PART_IDLE);
    struct frame_duration time =
        FRAME(&run, [PART_APP] = 4, [PART_IDLE] = 7, [PART_DISTURBANCE] = 5);
    assert_near(time.frame_ms, 16);
    assert_near(time.busy_ms, 4);
}

TEST(work_on_another_thread_is_taken_out_only_where_it_held_this_one_up) {
    struct run run = settle(PART_PRESENT);
    run.now.own_everywhere_ns += 50 * NS_PER_MS;
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_PRESENT] = 12).frame_ms, 16);
    run.now.own_everywhere_ns += 50 * NS_PER_MS;
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_PRESENT] = 12, [PART_BLOCKED] = 130).frame_ms,
                96);
}

TEST(work_on_the_gpu_is_taken_out_only_of_the_waits_that_it_can_have_lengthened) {
    struct run run = settle(PART_PRESENT);
    run.now.own_on_gpu_ms += 8;
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_GPU_WAIT] = 7, [PART_PRESENT] = 12).frame_ms, 16);
    run.now.own_on_gpu_ms += 8;
    assert_near(FRAME(&run, [PART_APP] = 40, [PART_PRESENT] = 12).frame_ms, 52);
    run.now.own_on_gpu_ms += 8;
    assert_near(FRAME(&run, [PART_APP] = 4, [PART_PRESENT] = 50).frame_ms, 46);
}

TEST(timing_the_calls_is_not_charged_to_them) {
    struct run run = settle(PART_PRESENT);
    run.clock.is_timed = true;
    run.clock.clock_reading_ms = 0.001;
    run.now.totals.stretches[PART_APP] += 1000;
    run.now.totals.stretches[PART_DRIVER] += 1000;
    struct frame_duration time =
        FRAME(&run, [PART_APP] = 3, [PART_DRIVER] = 4, [PART_PRESENT] = 12);
    assert_true(time.parts.is_timed);
    assert_near(time.parts.ms[PART_APP], 1);
    assert_near(time.parts.ms[PART_DRIVER], 3);
    assert_near(time.timing_ms, 3);
}

TEST(a_frame_that_changes_threads_has_a_time_but_no_parts) {
    struct run run = settle(PART_PRESENT);
    run.now.totals.thread++;
    struct frame_duration time = FRAME(&run, [PART_APP] = 30);
    assert_near(time.frame_ms, 30);
    assert_false(number_known(time.parts.ms[PART_PRESENT]));
}

TEST(only_the_frozen_frame_has_no_time) {
    struct run run = settle(PART_PRESENT);
    run.now.freezes++;
    assert_false(number_known(FRAME(&run, [PART_DISTURBANCE] = 1589).thread_cpu_ms));
    assert_near(FRAME(&run, [PART_APP] = 16).frame_ms, 16);
}

#define PEEK(...) peek_ms((double[ACCOUNT_PART_COUNT]){__VA_ARGS__}, 0)

static double peek_ms(const double *ms, double on_gpu_ms) {
    struct run run = settle(PART_PRESENT);
    pass_time(&run, ms);
    run.now.own_on_gpu_ms += on_gpu_ms;
    return frame_clock_peek_at(&run.clock, &run.now).frame_ms;
}

TEST(a_frame_under_way_has_nothing_in_its_time_that_may_be_vhuds) {
    assert_near(PEEK([PART_APP] = 4, [PART_DISTURBANCE] = 300), 4);
    assert_near(PEEK([PART_APP] = 30, [PART_FORCED_WAIT] = 28), 30);
    assert_near(PEEK([PART_APP] = 4, [PART_FORCED_WAIT] = 90), 90);
    assert_near(peek_ms((double[ACCOUNT_PART_COUNT]){[PART_APP] = 4, [PART_FORCED_WAIT] = 90}, 70),
                20);
}

static int64_t sleep_in(enum frame_part part) {
    time_account_enter(part);
    nanosleep(&(struct timespec){.tv_nsec = 20 * NS_PER_MS}, NULL);
    int64_t before_ns = time_account_ns(PART_PRESENT);
    time_account_yield_to(PART_PRESENT);
    return time_account_ns(PART_PRESENT) - before_ns;
}

TEST(the_huds_time_off_the_cpu_goes_to_the_software_renderer_that_it_then_waits_for) {
    time_account_set_detail(ACCOUNT_CPU_CLOCKS);
    time_account_enter(PART_APP);
    assert_true(sleep_in(PART_HUD) > 15 * NS_PER_MS);
    assert_int_equal(sleep_in(PART_DISTURBANCE), 0);
    time_account_enter(PART_APP);
    time_account_set_detail(ACCOUNT_CLOSED);
}
