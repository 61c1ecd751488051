/* Which cause a slow frame's times give, and which function its samples. */
#include "base/real_time.h"
#include "profiler/hitch/cause.h"
#include "tests/unit/unit.h"

/* A usual frame works for 10 ms, uploads for 1, and waits 5 in the present. */
static struct slow_frame usual_frame(void) {
    struct frame_spending usual = {16, 11, {[ACTIVITY_UPLOAD] = 1, [ACTIVITY_PRESENT] = 5}};
    return (struct slow_frame){
        .spent = usual,
        .usual = usual,
        .activity_ms = {[ACTIVITY_UPLOAD] = 1, [ACTIVITY_PRESENT] = 5, [ACTIVITY_CODE] = 10},
        .outside_ms = {[ACTIVITY_CODE] = 10}};
}

static void add_timed(struct slow_frame *frame, enum activity activity, double ms) {
    frame->spent.busy_ms += ms;
    frame->spent.timed_ms[activity] += ms;
    frame->activity_ms[activity] += ms;
}

static void add_outside(struct slow_frame *frame, enum activity activity, double ms) {
    frame->spent.busy_ms += ms;
    frame->outside_ms[activity] += ms;
    frame->activity_ms[activity] += ms;
}

TEST(a_hitch_is_blamed_on_what_grew_and_not_on_what_is_largest) {
    struct slow_frame frame = usual_frame();
    frame.usual.busy_ms += 30;
    frame.usual.timed_ms[ACTIVITY_SLEEP] = 30;
    add_timed(&frame, ACTIVITY_SLEEP, 30);
    add_timed(&frame, ACTIVITY_COMPILE, 28);
    frame.spent.new_shaders = 3;
    struct hitch hitch = cause_find(&frame, 0);
    assert_int_equal(hitch.cause, CAUSE_SHADER);
    assert_string_equal(hitch.text, "compiling 3 shaders");
    assert_near(hitch.ms, 28);
    assert_false(hitch.is_estimate);
}

TEST(a_hitch_of_several_parts_gets_no_cause_but_lists_them) {
    struct slow_frame frame = usual_frame();
    add_timed(&frame, ACTIVITY_UPLOAD, 30);
    add_timed(&frame, ACTIVITY_SLEEP, 25);
    add_outside(&frame, ACTIVITY_FILE, 20);
    struct hitch hitch = cause_find(&frame, 0);
    assert_int_equal(hitch.cause, CAUSE_UNKNOWN);
    assert_string_equal(
        hitch.text,
        "no single cause was seen; about 31 ms uploading, about 25 ms sleeping, about 20 ms waiting for file I/O");
}

TEST(the_usual_work_is_not_the_cause_of_a_hitch_that_nothing_saw) {
    struct slow_frame frame = usual_frame();
    add_outside(&frame, ACTIVITY_UNKNOWN, 18);
    assert_int_equal(cause_find(&frame, 0).cause, CAUSE_UNKNOWN);
}

TEST(a_hitch_on_a_busy_machine_keeps_its_cause_if_it_has_one) {
    struct slow_frame frame = usual_frame();
    add_outside(&frame, ACTIVITY_PREEMPTED, 60);
    assert_string_equal(cause_find(&frame, 0).text, "waiting for a free CPU");
    add_timed(&frame, ACTIVITY_READBACK, 30);
    assert_string_equal(cause_find(&frame, 0).text,
                        "reading back (plus 60 ms waiting for a free CPU)");
}

TEST(a_hitch_in_the_present_is_the_gpus_only_on_evidence) {
    struct slow_frame frame = usual_frame();
    add_timed(&frame, ACTIVITY_PRESENT, 50);
    assert_int_equal(cause_find(&frame, 0).cause, CAUSE_PRESENT);
    assert_int_equal(cause_find(&frame, 10).cause, CAUSE_PRESENT);
    assert_int_equal(cause_find(&frame, 45).cause, CAUSE_GPU);
    frame.spent.hud_ms = 50;
    assert_int_equal(cause_find(&frame, 0).cause, CAUSE_UNKNOWN);
}

TEST(a_hitch_in_a_read_back_is_the_gpus_only_if_it_reads_as_usual) {
    struct slow_frame frame = usual_frame();
    add_timed(&frame, ACTIVITY_READBACK, 50);
    frame.usual.read_bytes = 4;
    frame.spent.read_bytes = 4;
    assert_int_equal(cause_find(&frame, 0).cause, CAUSE_GPU);
    frame.spent.read_bytes = 1 << 24;
    assert_int_equal(cause_find(&frame, 50).cause, CAUSE_READBACK);
}

TEST(a_stack_keeps_only_what_lies_outside_vhud_and_the_driver) {
    code_address game = code_address_make(modules_add("/opt/game", "01"), 1);
    code_address libc = code_address_make(modules_add("/lib/libc.so.6", "02"), 1);
    code_address unwinder = code_address_make(modules_add("/lib/libunwind.so.8", "03"), 1);
    code_address own = code_address_make(modules_add("/lib/libvhud.so", "04"), 1);
    code_address driver = code_address_make(modules_add("/lib/swrast_dri.so", "05"), 1);
    code_address compiler = code_address_make(modules_add("/lib/libLLVM-15.so", "06"), 1);
    code_address in_vhud[] = {libc, unwinder, own, game, own, libc};
    code_address in_driver[] = {compiler, driver, own, game, libc};
    assert_int_equal(stack_trim(in_vhud, 6), 2);
    assert_int_equal(stack_trim(in_driver, 5), 2);
    assert_memory_equal(in_vhud, ((code_address[]){game, libc}), 2 * sizeof game);
    assert_memory_equal(in_driver, in_vhud, 2 * sizeof game);
}

static const char *explain(const code_address (*stacks)[2], const int *ms, size_t count) {
    static struct hitch_explanation explanation;
    struct stack_sample samples[4];
    for (size_t i = 0; i < count; i++) {
        samples[i] =
            (struct stack_sample){ACTIVITY_SLEEP, "", 0, ms[i] * NS_PER_MS, {stacks[i], 2}};
    }
    struct hitch hitch = {CAUSE_BLOCKED, ACTIVITY_SLEEP, 80, false, "sleeping"};
    hitch_explain(&hitch, (struct stack_samples){samples, count}, 94, &explanation);
    return explanation.sentence;
}

TEST(a_hitch_is_not_placed_by_two_samples) {
    static struct hitch_explanation explanation;
    code_address frame = code_address_make(modules_add("/opt/game", "01"), 0x10);
    struct stack_sample sample = {ACTIVITY_CODE, "", 0, 4 * NS_PER_MS, {&frame, 1}};
    struct hitch hitch = {CAUSE_CPU, ACTIVITY_CODE, 4, true, "running code"};
    hitch_explain(&hitch, (struct stack_samples){&sample, 1}, 5, &explanation);
    assert_string_equal(explanation.sentence, "5.0 ms: about 4.0 ms running code");
}

TEST(a_hitch_is_placed_in_the_innermost_function_that_holds_most_of_it) {
    uint32_t game = modules_add("/opt/game", "01");
    const code_address stacks[][2] = {
        {code_address_make(game, 0x10), code_address_make(game, 0x100)},
        {code_address_make(game, 0x20), code_address_make(game, 0x100)},
        {code_address_make(game, 0x30), code_address_make(game, 0x200)},
    };
    assert_string_equal(explain(stacks, (int[]){70, 10}, 2), "94 ms: 80 ms sleeping, in game+0x10");
    assert_string_equal(explain(stacks, (int[]){40, 40}, 2),
                        "94 ms: 80 ms sleeping, in game+0x100");
    assert_string_equal(explain(stacks, (int[]){20, 20, 40}, 3), "94 ms: 80 ms sleeping");
}
