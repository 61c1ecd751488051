/* Where in a frame the draws' time goes, timed in spans of draws. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_DRAW_SPANS = 256
};

/* A zeroed one is empty. Draws count from 0. */
struct draw_spans {
    size_t count;
    size_t ends[MAX_DRAW_SPANS]; /* one past each span's last draw */
    double ms[MAX_DRAW_SPANS];
    uint32_t shaders[MAX_DRAW_SPANS]; /* an id for those of each span's last draw; 0 for unknown */
    uint32_t states[MAX_DRAW_SPANS];  /* likewise for its textures and state */
};

/* Plans short spans where `last` was slow, so that a costly draw gets a span of its own. */
struct draw_spans draw_spans_plan(const struct draw_spans *last, size_t draw_count,
                                  size_t max_spans);

/* Makes the spans end with the frame's last draw, whether that came early or late. */
void draw_spans_fit(struct draw_spans *spans, size_t draw_count);

double draw_spans_total_ms(const struct draw_spans *spans);

/* The mean time of the draws in the span of `draw`, or 0 past the last. */
double draw_spans_draw_ms(const struct draw_spans *spans, size_t draw);

static inline bool times_differ(double first, double second, double factor) {
    return first > factor * second || second > factor * first;
}

/*
 * A span's draws are seldom alike, and they shift from frame to frame. So where draws can be timed
 * as they come, a pick is the one that runs when `after_ms` have passed from the start of `first`.
 * It is `last` at the latest.
 */
struct picked_draw {
    size_t first;
    size_t last;
    double after_ms;
    double ms;        /* its span's time / the span's draws */
    uint32_t shaders; /* these two are known only for a draw that is alone in its span */
    uint32_t state;
};

/* The draw that is running when `at_ms` of the total time have passed. */
struct picked_draw draw_spans_pick(const struct draw_spans *spans, double at_ms, bool can_weigh);

/* Whether a span of more than `min_ms` has too many draws for a pick to find a costly one. */
bool draw_spans_hide_a_draw(const struct draw_spans *spans, double min_ms, bool can_weigh);
