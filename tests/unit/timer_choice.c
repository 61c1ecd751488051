/* Where a context's timestamps are trusted. */
#include "profiler/gl/timing/timer_choice.h"
#include "base/number.h"
#include "gl/context.h"
#include "tests/unit/unit.h"

static enum stamp_trust trust_on(const char *renderer, struct timer_facts facts,
                                 enum timer_kind setting) {
    static struct gl_context context;
    context.quirks = gl_quirks_detect("Mesa", renderer, "");
    gl_current = &context;
    enum stamp_trust trust = timer_trust(&facts, setting);
    gl_current = NULL;
    return trust;
}

static struct timer_facts tried(enum stamp_trust trust) {
    return (struct timer_facts){.has_asked_driver = true, .has_queries = true, .tried = trust};
}

TEST(timestamps_are_trusted_only_as_far_as_a_calibration_has_shown) {
    for (enum stamp_trust trust = STAMPS_UNTRIED; trust <= STAMPS_ANYWHERE; trust++) {
        assert_int_equal(trust_on("A Card", tried(trust), TIMER_AUTO), trust);
    }
    assert_true(timers_agree(7.08, 7.17));
    assert_false(timers_agree(7.2, 145) || timers_agree(9, 7) || timers_agree(UNKNOWN, 145));
}

TEST(llvmpipes_timestamps_are_false_under_any_driver_above_it) {
    assert_int_equal(trust_on("llvmpipe (LLVM 15.0.6)", tried(STAMPS_UNTRIED), TIMER_AUTO),
                     STAMPS_NOWHERE);
    assert_int_equal(trust_on("zink (llvmpipe (LLVM 15.0.6))", tried(STAMPS_ANYWHERE), TIMER_AUTO),
                     STAMPS_NOWHERE);
    assert_int_equal(trust_on("zink (AMD RADV NAVI23)", tried(STAMPS_ANYWHERE), TIMER_AUTO),
                     STAMPS_ANYWHERE);
}

TEST(a_tiled_gpu_is_stamped_only_between_passes) {
    static const char *const renderers[] = {"V3D 4.2", "Mali-G52 (Panfrost)", "Adreno (TM) 640"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        assert_int_equal(trust_on(renderers[i], tried(STAMPS_ANYWHERE), TIMER_AUTO),
                         STAMPS_BETWEEN_PASSES);
        assert_int_equal(trust_on(renderers[i], tried(STAMPS_NOWHERE), TIMER_AUTO), STAMPS_NOWHERE);
    }
    assert_true(gl_quirks_detect("freedreno", "FD630", "").renders_in_tiles);
    assert_int_equal(timer_for_draws(STAMPS_BETWEEN_PASSES), TIMER_FINISH);
}

TEST(timestamps_that_missed_a_frames_work_are_no_longer_taken_inside_a_pass) {
    struct timer_facts facts = tried(STAMPS_ANYWHERE);
    timer_note_missed_work(&facts);
    assert_int_equal(trust_on("A Card", facts, TIMER_AUTO), STAMPS_BETWEEN_PASSES);
}

TEST(the_timer_setting_decides_wherever_there_are_queries) {
    assert_int_equal(trust_on("llvmpipe", tried(STAMPS_NOWHERE), TIMER_QUERY), STAMPS_ANYWHERE);
    assert_int_equal(trust_on("A Card", tried(STAMPS_ANYWHERE), TIMER_FINISH), STAMPS_NOWHERE);
    assert_int_equal(trust_on("A Card", (struct timer_facts){0}, TIMER_QUERY), STAMPS_NOWHERE);
}
