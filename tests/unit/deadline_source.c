/* Pacers that wait for a period after a timestamp of the kernel's, across a freeze. */
#include "inject/clock/deadline_source.h"
#include "base/real_time.h"
#include "tests/unit/unit.h"

static const int64_t period_ns = 16 * NS_PER_MS - 123;

/* Whether the lag is taken out of a sleep for `rest_ns` more than that. */
static bool is_corrected(const void *site, int64_t rest_ns, int64_t lag_ns) {
    deadline_source_note_reading(NS_PER_SECOND);
    return deadline_source_spans_lag(site, rest_ns + lag_ns, lag_ns);
}

TEST(a_pacer_recovers_wherever_in_its_period_a_freeze_begins) {
    static const char sites[20];
    const int64_t frozen_ns = 126 * NS_PER_MS;
    for (size_t phase_ms = 0; phase_ms < sizeof sites; phase_ms++) {
        const void *site = &sites[phase_ms];
        is_corrected(site, period_ns, 0);
        for (int64_t lag_ns = (int64_t)phase_ms * NS_PER_MS; lag_ns < frozen_ns;) {
            lag_ns += period_ns + (is_corrected(site, period_ns, lag_ns) ? 0 : lag_ns);
        }
        assert_true(is_corrected(site, period_ns, frozen_ns));
    }
}

TEST(a_pacer_recovers_from_one_late_frame_after_a_short_freeze) {
    static const char site;
    const int64_t lag_ns = 60 * NS_PER_MS;
    is_corrected(&site, period_ns, 0);
    is_corrected(&site, period_ns / 8, lag_ns);
    assert_true(is_corrected(&site, period_ns, lag_ns));
}

TEST(a_wait_that_the_lag_cannot_explain_is_learned_as_the_apps_own) {
    static const char site;
    const int64_t lag_ns = 60 * NS_PER_MS;
    is_corrected(&site, period_ns, 0);
    assert_false(is_corrected(&site, 3 * period_ns, lag_ns));
    assert_false(is_corrected(&site, period_ns, lag_ns));
}

/* After a reading, it sleeps until a period after a timestamp in microseconds. */
static bool is_kernels(const void *site, int64_t app_ns, int64_t lag_ns) {
    struct clock_reading now = {.real_ns = app_ns + lag_ns, .app_ns = app_ns};
    deadline_source_note_reading(app_ns);
    return deadline_source_is_kernel(site, (now.real_ns + period_ns) / NS_PER_US * NS_PER_US, &now);
}

TEST(a_pacer_recovers_from_a_deadline_that_looked_like_its_own_by_chance) {
    static const char site;
    const int64_t round_lag_ns = 144 * NS_PER_MS - period_ns;
    is_kernels(&site, 5000000500, 0);
    assert_false(is_kernels(&site, 5016100500, round_lag_ns));
    assert_true(is_kernels(&site, 5160300700, round_lag_ns + 7000));
}

TEST(a_reading_of_whole_microseconds_does_not_make_a_deadline_the_apps) {
    static const char site;
    is_kernels(&site, 6000000500, 0);
    assert_true(is_kernels(&site, 6016100000, 127654321));
}
