/* Where in a frame the draws' time goes, timed in spans of draws. It makes no GL call. */
#pragma once

#include <stddef.h>

enum {
    SURVEY_SPANS = 32
};

/* A zeroed survey is empty. Draws count from 0. */
struct survey {
    size_t span_count;
    size_t ends[SURVEY_SPANS]; /* one past each span's last draw */
    double ms[SURVEY_SPANS];
};

/* Spans that are short where `last` found the time to go, so that a costly draw ends up alone. */
struct survey survey_plan(const struct survey *last, size_t draw_count);

double survey_total_ms(const struct survey *survey);

struct survey_pick {
    size_t draw;
    double ms; /* its even share of its span's */
};

/* The draw that is running when this share of the time has passed. The survey must not be empty. */
struct survey_pick survey_pick(const struct survey *survey, double share);
