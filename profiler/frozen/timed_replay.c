#include "profiler/frozen/timed_replay.h"

#include "base/number.h"
#include "base/real_time.h"
#include "frame_debugger/snapshot/quad.h"
#include "profiler/frozen/test_draws.h"

enum {
    LONGEST_HEAD_START_MS = 100,
    MOST_DRAWS = 4096,
};

static void draw_and_flush(void *data) {
    for (size_t i = 0; i < *(const size_t *)data; i++) {
        quad_draw();
    }
    gl_Flush();
}

static void give_head_start(const struct timed_replay *replay) {
    const double margin = 1.5;
    const double restoring_ms = 0.5; /* the state, after the test draws */
    double ms = MIN_OF(margin * *replay->issuing_ms + restoring_ms, LONGEST_HEAD_START_MS);
    size_t draws = 1 + (size_t)MIN_OF(ms / replay->calibration->test_draw_ms, MOST_DRAWS);
    test_draws_run(draw_and_flush, &draws, &(struct error){0});
}

void timed_replay_spans(struct timed_replay replay, struct timer *timer, size_t span_count) {
    replay_rewind(replay.frame);
    if (timer->kind == TIMER_QUERY && replay.calibration->test_draw_ms > 0) {
        give_head_start(&replay);
    }
    timer_start(timer);
    int64_t began_ns = real_time_ns();
    replay_play(replay.frame, REPLAY_WHOLE_FRAME, replay.visitor);
    /* The least, because a call that waits for the GPU waits out the head start too. */
    double ms = ns_to_ms(real_time_ns() - began_ns);
    *replay.issuing_ms = *replay.issuing_ms > 0 ? MIN_OF(*replay.issuing_ms, ms) : ms;
    timer_collect(timer, span_count);
}

double timed_replay_whole(struct timed_replay replay) {
    struct timer timer;
    double ms = UNKNOWN;
    if (timer_init(&timer, replay.calibration->kind, 0)) {
        timed_replay_spans(replay, &timer, 0);
        ms = timer.between_ms;
    }
    timer_finish(&timer);
    return ms;
}
