#include "profiler/live/likely_limit.h"
#include "tests/unit/unit.h"

TEST(the_likely_limit_is_the_largest_part_of_a_typical_frame) {
    static const enum counter_id ids[] = {COUNTER_DRIVER_MS,  COUNTER_WAIT_MS,
                                          COUNTER_PRESENT_MS, COUNTER_HUD_MS,
                                          COUNTER_GPU_MS,     COUNTER_THREAD_CPU_MS};
    const struct {
        double ms[COUNT_OF(ids)]; /* of 10 */
        const char *text;
        double share;
    } cases[] = {
        {{1, 1, 1, 0, 2, 9}, "the app's CPU work", 0.8},
        {{1, 1, 1, 0, 2, 2}, "the app waiting outside GL", 0.8},
        {{7, 1, 1, 0, 2, 9}, "GL calls", 0.7},
        {{7, 1, 1, 0, 9, 9}, "GL calls, or the GPU behind them", 0.7},
        {{1, 8, 8, 0, 9, 2}, "the GPU", 0.9},
        {{1, 8, 8, 0, 2, 2}, "the present, as under vsync", 0.8},
        {{1, 8, 8, 0, 6, 2}, "the present: vsync or the GPU", 0.8},
        {{1, 8, 8, 0, UNKNOWN, 2}, "the present: vsync or the GPU", 0.8},
        {{1, 7, 1, 0, 5, 3}, "calls that wait for the GPU", 0.6},
        {{1, 1, 1, 6, 1, 9}, "vhud's own HUD", 0.6},
    };
    struct timed_frames frames = {0};
    assert_null(likely_limit_find(&frames, true).text);
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        struct sample sample = {0};
        sample_reset(&sample, &(struct tally){0});
        sample.experiments = i;
        for (size_t part = 0; part < COUNT_OF(ids); part++) {
            sample.values[ids[part]] = cases[i].ms[part];
        }
        timed_frames_add(&frames, &sample, 10);
        timed_frames_add(&frames, &sample, 500);
        struct likely_limit limit = likely_limit_find(&frames, true);
        assert_string_equal(limit.text, cases[i].text);
        assert_near(limit.share, cases[i].share);
    }
}
