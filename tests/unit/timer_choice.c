/* Which GPU timer a context gets. */
#include "profiler/gl/timing/timer_choice.h"
#include "base/number.h"
#include "gl/context.h"
#include "tests/unit/unit.h"

static enum timer_kind choose(struct timer_facts facts, bool has_quirk, enum timer_kind setting) {
    static struct gl_context context;
    context.quirks.has_false_timestamps = has_quirk;
    gl_current = &context;
    enum timer_kind kind = timer_choose(&facts, setting);
    gl_current = NULL;
    return kind;
}

static const struct timer_facts with_queries = {.has_asked_driver = true, .has_queries = true};

static struct timer_facts calibrated(double query_ms, double finish_ms) {
    struct timer_facts facts = with_queries;
    timer_note_calibration(&facts, query_ms, finish_ms);
    return facts;
}

TEST(queries_are_trusted_unless_a_quirk_or_the_calibration_speaks_against_them) {
    assert_int_equal(choose(with_queries, false, TIMER_AUTO), TIMER_QUERY);
    assert_int_equal(choose(with_queries, true, TIMER_AUTO), TIMER_FINISH);
    assert_int_equal(choose(calibrated(7.08, 7.17), false, TIMER_AUTO), TIMER_QUERY);
    assert_int_equal(choose(calibrated(7.08, 7.17), true, TIMER_AUTO), TIMER_FINISH);
    assert_int_equal(choose(calibrated(7.2, 145), false, TIMER_AUTO), TIMER_FINISH);
    assert_int_equal(choose(calibrated(9, 7), false, TIMER_AUTO), TIMER_FINISH);
    assert_int_equal(choose(calibrated(UNKNOWN, 145), false, TIMER_AUTO), TIMER_FINISH);
}

TEST(the_timer_setting_decides_wherever_there_are_queries) {
    assert_int_equal(choose(calibrated(7.2, 145), true, TIMER_QUERY), TIMER_QUERY);
    assert_int_equal(choose(calibrated(7.08, 7.17), false, TIMER_FINISH), TIMER_FINISH);
    assert_int_equal(choose((struct timer_facts){0}, false, TIMER_QUERY), TIMER_FINISH);
}

TEST(llvmpipes_timestamps_are_false_under_any_driver_above_it) {
    assert_true(gl_quirks_detect("Mesa", "llvmpipe (LLVM 15.0.6, 256 bits)").has_false_timestamps);
    assert_true(gl_quirks_detect("Mesa", "zink (llvmpipe (LLVM 15.0.6))").has_false_timestamps);
    assert_false(gl_quirks_detect("Mesa", "zink (AMD RADV NAVI23)").has_false_timestamps);
}
