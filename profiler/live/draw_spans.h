/* Where in a frame the draws' time goes, timed in spans of draws. It makes no GL call. */
#pragma once

#include <stddef.h>

enum {
    MAX_DRAW_SPANS = 32
};

/* A zeroed survey is empty. Draws count from 0. */
struct draw_spans {
    size_t count;
    size_t ends[MAX_DRAW_SPANS]; /* one past each span's last draw */
    double ms[MAX_DRAW_SPANS];
};

/* Spans that are short where `last` found the time to go, so that a costly draw ends up alone. */
struct draw_spans draw_spans_plan(const struct draw_spans *last, size_t draw_count);

double draw_spans_total_ms(const struct draw_spans *spans);

struct picked_draw {
    size_t draw;
    double ms; /* its even share of its span's */
};

/* The draw that is running when this share of the time has passed. The survey must not be empty. */
struct picked_draw draw_spans_pick(const struct draw_spans *spans, double share);
