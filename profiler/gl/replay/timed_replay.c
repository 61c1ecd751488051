#include "profiler/gl/replay/timed_replay.h"

#include "base/number.h"
#include "base/real_time.h"
#include "gl/copy/quad.h"
#include "profiler/gl/timing/test_draws.h"

enum {
    MAX_HEAD_START_MS = 100,
    MAX_DRAWS = 4096,
    MAX_VAIN_TRIES = 2,
};

static void draw_and_flush(void *data) {
    for (size_t i = 0; i < *(const size_t *)data; i++) {
        quad_draw();
    }
    gl_Flush();
}

/* Returns how long the frame took to issue. */
static double play(const struct timed_replay *replay, struct timer *timer, size_t span_count,
                   double head_start_ms) {
    const double restoring_ms = 0.5; /* the state, after the test draws */
    replay_rewind(replay->frame);
    if (head_start_ms > 0) {
        double ms = MIN_OF(head_start_ms + restoring_ms, MAX_HEAD_START_MS);
        size_t draws = 1 + (size_t)MIN_OF(ms / replay->calibration->test_draw_ms, MAX_DRAWS);
        test_draws_run(draw_and_flush, &draws, &(struct error){0});
    }
    timer_start(timer);
    int64_t began_ns = real_time_ns();
    replay_play(replay->frame, REPLAY_WHOLE_FRAME, replay->visitor);
    double ms = ns_to_ms(real_time_ns() - began_ns);
    timer_collect(timer, span_count);
    return ms;
}

void timed_replay_spans(struct timed_replay replay, struct timer *timer, size_t span_count) {
    const double margin = 1.5;
    const double second_margin = 3;
    struct issuing *issuing = replay.issuing;
    if (timer->kind != TIMER_QUERY || !(replay.calibration->test_draw_ms > 0)) {
        play(&replay, timer, span_count, 0);
        return;
    }
    double head_start_ms = margin * issuing->min_ms;
    double ms = play(&replay, timer, span_count, head_start_ms);
    /* The least, because a call that waits for the GPU waits out the head start too. */
    issuing->min_ms = issuing->min_ms > 0 ? MIN_OF(issuing->min_ms, ms) : ms;
    if (ms > head_start_ms && ms < MAX_HEAD_START_MS && issuing->vain_tries < MAX_VAIN_TRIES) {
        head_start_ms = MIN_OF(second_margin * ms, MAX_HEAD_START_MS);
        bool is_vain = play(&replay, timer, span_count, head_start_ms) > head_start_ms;
        issuing->vain_tries = is_vain ? issuing->vain_tries + 1 : 0;
    }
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
