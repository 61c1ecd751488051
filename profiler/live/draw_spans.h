/* Where in a frame the draws' time goes, timed in spans of draws. */
#pragma once

#include <stddef.h>

enum {
    MAX_DRAW_SPANS = 32
};

/* A zeroed one is empty. Draws count from 0. */
struct draw_spans {
    size_t count;
    size_t ends[MAX_DRAW_SPANS]; /* one past each span's last draw */
    double ms[MAX_DRAW_SPANS];
};

/* Plans short spans where `last` was slow, so that a costly draw gets a span of its own. */
struct draw_spans draw_spans_plan(const struct draw_spans *last, size_t draw_count);

double draw_spans_total_ms(const struct draw_spans *spans);

struct picked_draw {
    size_t draw;
    double ms; /* its span's time / the span's draws */
};

/* The draw that is running when this share of the total time has passed. */
struct picked_draw draw_spans_pick(const struct draw_spans *spans, double share);
