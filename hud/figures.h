/* Numbers as the HUD writes them. An unknown one reads "n/a". */
#pragma once

#include "profiler/counters.h"

struct figure {
    char text[32];
};

struct figure figure_count(double count);     /* 1,234,567 */
struct figure figure_brief(double count);     /* 1234, 1.23M; at most 5 characters */
struct figure figure_ms(double ms);           /* 16.7 ms */
struct figure figure_fps(double frame_ms);    /* 59.9 */
struct figure figure_bytes(double bytes);     /* 1.50 MiB */
struct figure figure_elapsed(double seconds); /* 1:02:03 */
struct figure figure_percent(double share);
struct figure figure_times(double factor);

/* In the counter's own measure, and after "≈" if it is an estimate. */
struct figure figure_of(enum counter_id counter, double value);
