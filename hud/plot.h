/* A scrolling plot inside a panel. */
#pragma once

#include "hud/widgets.h"

enum {
    PLOT_PANEL_COLUMNS = 37,
    PLOT_NARROW_COLUMNS = 36, /* all that an upright 272x480 screen has */
    PLOT_MIN_COLUMNS = 24,
    PLOT_LINES = 4,
    PLOT_MAX_VALUES = 256,
};

/* For a panel that cannot be much narrower. */
static inline int plot_panel_columns(const struct ui *ui) {
    return ui->is_small
               ? CLAMP(ui_columns_left(ui, SIDE_LEFT), PLOT_NARROW_COLUMNS, PLOT_PANEL_COLUMNS)
               : PLOT_PANEL_COLUMNS;
}

/* Newest first. An UNKNOWN value leaves a gap. */
struct series {
    double values[PLOT_MAX_VALUES];
    size_t count;
};

/* UNKNOWN if all are. */
double series_highest(const struct series *series);

struct plot {
    struct box box;
    struct rect area;
    int step; /* the width of a value */
    size_t capacity;
    enum counter_unit unit;
    double top;
};

/* Under the box's current line. */
struct plot plot_begin(const struct box *box);

/* Both set a readable `top`, no lower than `min_top`. */
void plot_set_top(struct plot *plot, double highest, double min_top);
void plot_draw_axes(struct plot *plot, double highest, double min_top);
void plot_draw_series(const struct plot *plot, const struct series *series, color text_color,
                      bool is_filled);

/* Fills one value's column. The leader runs from its top to the plot's right edge. */
void plot_mark(const struct plot *plot, size_t age, double value, color fill, bool has_leader);

/* In graphs.c */
void graph_read_series(struct series *series, const struct history *history, enum counter_id id,
                       size_t max);

/* Plots the counters under the box's current line, and returns the first's highest. */
double graph_plot(const struct box *box, const struct graph *graph, const color *colors);
