#include "hud/plot.h"

enum {
    AXIS_COLUMNS = 5
};

double series_highest(const struct series *series) {
    double highest = UNKNOWN;
    for (size_t age = 0; age < series->count; age++) {
        if (!number_known(highest) || series->values[age] > highest) {
            highest = series->values[age];
        }
    }
    return highest;
}

struct plot plot_begin(const struct box *box) {
    const struct ui *ui = box->ui;
    struct plot plot = {*box, box_cells(box, AXIS_COLUMNS, box_columns(box) - AXIS_COLUMNS)};
    plot.area.y += ui->line + ui->gap;
    plot.area.height = PLOT_LINES * ui->line;
    plot.step = MAX_OF(ui->column / 4, 2);
    plot.capacity = (size_t)MIN_OF(plot.area.width / plot.step, PLOT_MAX_VALUES);
    return plot;
}

static double step_of_prefixes(const struct plot *plot) {
    return plot->unit == COUNTER_UNIT_BYTES ? 1024 : 1000;
}

/* Divides the value down to below a thousand, and returns how often it did. */
static size_t reduce(const struct plot *plot, double *value) {
    size_t steps = 0;
    for (; *value >= 1000 && steps < 3; steps++) {
        *value /= step_of_prefixes(plot);
    }
    return steps;
}

static void put_axis_label(const struct plot *plot, int y, double value) {
    static const char *const prefixes[] = {"", "k", "M", "G"};
    const char *prefix = prefixes[reduce(plot, &value)];
    struct box box = plot->box;
    box.y = y;
    box_text_right(&box, AXIS_COLUMNS - 1, COLOR_DIM, "%.*g%s", value < 1 ? 1 : 3, value, prefix);
}

void plot_set_top(struct plot *plot, double highest, double min_top) {
    double top = highest * 1.05 > min_top ? highest * 1.05 : min_top;
    size_t steps = reduce(plot, &top);
    plot->top = number_round_up_readable(top);
    plot->top = plot->top == 1000 ? step_of_prefixes(plot) : plot->top;
    while (steps-- > 0) {
        plot->top *= step_of_prefixes(plot);
    }
}

void plot_draw_axes(struct plot *plot, double highest, double min_top) {
    const struct ui *ui = plot->box.ui;
    struct rect area = plot->area;
    plot_set_top(plot, highest, min_top);
    draw_list_rect(ui->list, area, COLOR_WELL);
    draw_list_rect(ui->list, (struct rect){area.x, area.y + area.height / 2, area.width, 1},
                   COLOR_RULE);
    if (number_known(highest)) {
        put_axis_label(plot, area.y - ui->line / 4, plot->top);
        put_axis_label(plot, area.y + area.height - ui->line * 3 / 4, 0);
    }
}

/* -1 for a gap. */
static int height_of(const struct plot *plot, double value, int thickness) {
    return number_known(value)
               ? thickness + number_round(value / plot->top * (plot->area.height - thickness))
               : -1;
}

/* Neighbours of one height are drawn as one. */
void plot_draw_series(const struct plot *plot, const struct series *series, color text_color,
                      bool is_filled) {
    const struct ui *ui = plot->box.ui;
    int thickness = MAX_OF(ui->column / 6, 1);
    int bottom = plot->area.y + plot->area.height;
    int newer = -1;
    for (size_t age = 0, end = 0; age < series->count; age = end) {
        int height = height_of(plot, series->values[age], thickness);
        while (end < series->count && height_of(plot, series->values[end], thickness) == height) {
            end++;
        }
        int x = plot->area.x + plot->area.width - (int)end * plot->step;
        int width = (int)(end - age) * plot->step;
        if (height >= 0 && is_filled) {
            draw_list_rect(ui->list, (struct rect){x, bottom - height, width, height},
                           color_faded(text_color, 0x38));
        }
        if (height >= 0) {
            draw_list_rect(ui->list, (struct rect){x, bottom - height, width, thickness},
                           text_color);
        }
        if (height >= 0 && newer >= 0) {
            struct rect riser = {x + width - thickness, bottom - MAX_OF(height, newer), thickness,
                                 __builtin_abs(height - newer) + thickness};
            draw_list_rect(ui->list, riser, text_color);
        }
        newer = height;
    }
}

void plot_mark(const struct plot *plot, size_t age, double value, color fill, bool has_leader) {
    const struct ui *ui = plot->box.ui;
    int thickness = MAX_OF(ui->column / 6, 1);
    int height = height_of(plot, value, thickness);
    int right = plot->area.x + plot->area.width;
    struct rect column = {right - (int)(age + 1) * plot->step,
                          plot->area.y + plot->area.height - height, plot->step, height};
    if (height < 0) {
        return;
    }
    draw_list_rect(ui->list, column, fill);
    for (int x = column.x + 2 * plot->step; has_leader && x < right; x += 3 * plot->step) {
        draw_list_rect(ui->list, (struct rect){x, column.y, plot->step, thickness}, fill);
    }
}
