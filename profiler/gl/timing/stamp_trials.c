#include "profiler/gl/timing/stamp_trials.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "profiler/gl/timing/test_draws.h"
#include "profiler/gl/timing/timer.h"
#include "profiler/gl/timing/timer_choice.h"

enum {
    /* Other work on the machine can spoil a try. */
    AMPLE_TRIES = 3,
    SLOWING_TRIES = 6,
    MAX_DRAWS = 16384,
    PLAIN_DRAWS = 8,
    AMPLE_MS = 8, /* a trial this long dwarfs the delay in waking from a wait */
};

struct reading {
    double query_ms;
    double finish_ms;
};

static double distance(struct reading reading) {
    return __builtin_fabs(reading.query_ms / reading.finish_ms - 1);
}

static void open_pass(void) {
    gl_Enable(GL_SCISSOR_TEST);
    gl_Scissor(0, 0, 1, 1);
    test_draws_issue(TEST_DRAW_PLAIN, 1);
    gl_Disable(GL_SCISSOR_TEST);
}

/*
 * Between passes, each stamp has a flush after it. Inside a pass, the draw that opens the pass
 * comes before the first stamp.
 */
static struct reading time_draws(const GLuint *queries, enum test_draw kind, size_t draws,
                                 bool is_between_passes) {
    double stamps_ms[2];
    struct timer timer = {TIMER_QUERY, (GLuint *)queries, stamps_ms,
                          .is_between_passes = is_between_passes};
    gl_Finish();
    int64_t began_ns = real_time_ns();
    if (!is_between_passes) {
        open_pass();
    }
    timer_stamp(&timer);
    test_draws_issue(kind, draws);
    timer_stamp(&timer);
    gl_Finish();
    double finish_ms = ns_to_ms(real_time_ns() - began_ns);
    timer_read(&timer);
    return (struct reading){stamps_ms[1] - stamps_ms[0], finish_ms};
}

/* The first draws also make the driver compile. */
static size_t count_draws(const GLuint *queries, enum test_draw kind) {
    const double min_ms = 1;
    test_draws_choose(kind);
    time_draws(queries, kind, 1, false);
    size_t draws = 1;
    while (draws < MAX_DRAWS) {
        double ms = time_draws(queries, kind, draws, false).finish_ms;
        if (ms >= min_ms / 2) {
            return ms < min_ms ? 2 * draws : draws;
        }
        draws *= 4;
    }
    return draws;
}

/* A wait for the GPU ends late by an amount of its own, so each further try is longer. */
static bool agrees(struct stamp_trials *trials, const GLuint *queries, enum test_draw kind,
                   size_t draws, bool is_between_passes) {
    struct reading best = time_draws(queries, kind, draws, is_between_passes);
    struct reading last = best;
    int tries_left = trials->limit == STAMPS_NOWHERE ? 0 : AMPLE_TRIES - 1;
    while (tries_left > 0 && !timers_agree(best.query_ms, best.finish_ms)) {
        bool is_ample = last.finish_ms >= AMPLE_MS || draws == MAX_DRAWS;
        tries_left -= is_ample;
        draws = is_ample ? draws : MIN_OF(4 * draws, (size_t)MAX_DRAWS);
        last = time_draws(queries, kind, draws, is_between_passes);
        best = distance(last) < distance(best) ? last : best;
    }
    log_debug(LOG_DRIVER, "%s work takes %.3f ms by the clock, and %.3f ms by timestamps %s",
              kind == TEST_DRAW_VERTICES ? "vertex" : "fragment", best.finish_ms, best.query_ms,
              is_between_passes ? "between passes" : "inside a pass");
    if (!(distance((struct reading){trials->query_ms, trials->finish_ms}) > distance(best))) {
        trials->query_ms = best.query_ms;
        trials->finish_ms = best.finish_ms;
    }
    return timers_agree(best.query_ms, best.finish_ms);
}

static double time_plain_draws(const GLuint *queries, bool are_stamped) {
    struct timer timer = {TIMER_QUERY, (GLuint *)queries};
    gl_Finish();
    int64_t began_ns = real_time_ns();
    for (size_t i = 0; i < PLAIN_DRAWS; i++) {
        test_draws_issue(TEST_DRAW_PLAIN, 1);
        if (are_stamped) {
            timer_stamp(&timer);
        }
    }
    gl_Finish();
    return ns_to_ms(real_time_ns() - began_ns);
}

/* Ending a pass writes all of its tiles out, and the next draw reads them in again. */
static bool stamps_end_the_pass(const GLuint *queries) {
    const double max_stamp_ms = 0.025;
    const double max_slowing = 1.25;
    double plain_ms = __builtin_inf();
    double stamped_ms = __builtin_inf();
    test_draws_choose(TEST_DRAW_PLAIN);
    for (int i = 0; i < SLOWING_TRIES; i++) {
        double ms = time_plain_draws(queries, false);
        plain_ms = MIN_OF(plain_ms, ms);
        ms = time_plain_draws(queries, true);
        stamped_ms = MIN_OF(stamped_ms, ms);
        if (i > 0 && stamped_ms <= max_slowing * plain_ms + PLAIN_DRAWS * max_stamp_ms) {
            return false;
        }
    }
    log_debug(LOG_DRIVER, "timestamps slow a pass from %.3f to %.3f ms", plain_ms, stamped_ms);
    return true;
}

/* Where a quirk rules timestamps out, one trial still gives the figures that a profile reports. */
static enum stamp_trust try_stamps(struct stamp_trials *trials, const GLuint *queries) {
    static const enum test_draw kinds[] = {TEST_DRAW_FRAGMENTS, TEST_DRAW_VERTICES};
    enum stamp_trust trust = trials->limit;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t draws = count_draws(queries, kinds[i]);
        if (trust != STAMPS_BETWEEN_PASSES && !agrees(trials, queries, kinds[i], draws, false)) {
            trust = MIN_OF(trust, STAMPS_BETWEEN_PASSES);
        }
        if (trust == STAMPS_NOWHERE ||
            (trust == STAMPS_BETWEEN_PASSES && !agrees(trials, queries, kinds[i], draws, true))) {
            return STAMPS_NOWHERE;
        }
    }
    return trust == STAMPS_ANYWHERE && stamps_end_the_pass(queries) ? STAMPS_BETWEEN_PASSES : trust;
}

void stamp_trials_run(struct stamp_trials *trials) {
    GLuint queries[PLAIN_DRAWS];
    trials->query_ms = UNKNOWN;
    trials->finish_ms = UNKNOWN;
    GL_BY_FEATURE(TIMER, GenQueries)(COUNT_OF(queries), queries);
    trials->trust = try_stamps(trials, queries);
    GL_BY_FEATURE(TIMER, DeleteQueries)(COUNT_OF(queries), queries);
}
