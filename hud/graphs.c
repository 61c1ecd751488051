/* The scrolling graphs and the batch-size histogram. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 37,
    PLOT_LINES = 4,
    AXIS_COLUMNS = 5,
};

struct series {
    double values[HISTORY_FRAMES]; /* newest first */
    size_t count;
    double newest;
    double highest;
};

static void read_series(struct series *series, const struct history *history,
                        const struct counter *counter, size_t most) {
    series->count = MIN_OF(history_count(history), most);
    series->newest = UNKNOWN;
    series->highest = UNKNOWN;
    for (size_t age = series->count; age-- > 0;) {
        double value = counter->read(history_sample(history, age));
        series->values[age] = value;
        if (number_known(value)) {
            series->newest = value;
            series->highest = series->highest > value ? series->highest : value;
        }
    }
}

/* A frame whose value is unknown leaves a gap. */
static void plot_series(struct ui *ui, struct rect plot, int step, const struct series *series,
                        double top, color ink) {
    int thickness = MAX_OF(ui->column / 6, 1);
    int bottom = plot.y + plot.height;
    int newer_y = -1;
    for (size_t age = 0; age < series->count; age++) {
        if (!number_known(series->values[age])) {
            newer_y = -1;
            continue;
        }
        int x = plot.x + plot.width - (int)(age + 1) * step;
        int y = bottom - thickness -
                number_round(series->values[age] / top * (plot.height - thickness));
        draw_list_rect(ui->list, (struct rect){x, y, step, bottom - y}, color_faded(ink, 0x38));
        draw_list_rect(ui->list, (struct rect){x, y, step, thickness}, ink);
        if (newer_y >= 0 && newer_y != y) {
            struct rect riser = {x + step - thickness, MIN_OF(y, newer_y), thickness,
                                 __builtin_abs(y - newer_y) + thickness};
            draw_list_rect(ui->list, riser, ink);
        }
        newer_y = y;
    }
}

static void put_axis_label(struct box *box, int y, double value) {
    struct box at = *box;
    at.y = y;
    bool in_thousands = value >= 1000;
    box_text_right(&at, AXIS_COLUMNS - 1, COLOR_DIM, "%g%s", in_thousands ? value / 1000 : value,
                   in_thousands ? "k" : "");
}

void panel_graph(struct ui *ui, enum counter_id id, color ink) {
    const struct counter *counter = &counters[id];
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, (1 + PLOT_LINES) * ui->line + ui->gap, &box)) {
        return;
    }
    struct rect plot = box_cells(&box, AXIS_COLUMNS, box_columns(&box) - AXIS_COLUMNS);
    plot.y += ui->line + ui->gap;
    plot.height = PLOT_LINES * ui->line;
    int step = MAX_OF(ui->column / 4, 2);
    struct series series;
    read_series(&series, ui->model->history, counter, (size_t)(plot.width / step));

    struct figure (*figure)(double) = counter->unit[0] ? figure_ms : figure_count;
    int column = box_text(&box, 0, ink, "%s", counter->label);
    box_text(&box, column + 2, COLOR_TEXT, "%s", figure(series.newest).text);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "max %s", figure(series.highest).text);

    double lowest_top = counter->decimals ? 0.01 : 2;
    double top = number_round_up_readable(series.highest * 1.05 > lowest_top ? series.highest * 1.05
                                                                             : lowest_top);
    draw_list_rect(ui->list, plot, COLOR_WELL);
    draw_list_rect(ui->list, (struct rect){plot.x, plot.y + plot.height / 2, plot.width, 1},
                   COLOR_RULE);
    if (number_known(series.highest)) {
        put_axis_label(&box, plot.y - ui->line / 4, top);
        put_axis_label(&box, plot.y + plot.height - ui->line * 3 / 4, 0);
    }
    plot_series(ui, plot, step, &series, top, ink);
}

static void put_bin(struct box *box, const char *label, uint64_t draws, uint64_t most_draws) {
    const int label_columns = 8;
    const int count_columns = 7;
    struct rect bar =
        box_cells(box, label_columns + 1, box_columns(box) - label_columns - count_columns - 1);
    bar.y += bar.height / 6;
    bar.height -= bar.height / 3;
    draw_list_rect(box->ui->list, bar, COLOR_WELL);
    bar.width = draws ? MAX_OF((int)(bar.width * draws / most_draws), 1) : 0;
    draw_list_rect(box->ui->list, bar, COLOR_VIOLET);
    box_text_right(box, label_columns, COLOR_DIM, "%s", label);
    box_text_right(box, box_columns(box), draws ? COLOR_TEXT : COLOR_DIM, "%s",
                   figure_count((double)draws).text);
    box_next_line(box);
}

void panel_batches(struct ui *ui) {
    const uint64_t *counts = history_sample(ui->model->history, 0)->tally.counts;
    uint64_t unsized = counts[TALLY_UNSIZED_DRAWS];
    struct box box;
    if (!ui_side_panel(ui, SIDE_RIGHT, PANEL_COLUMNS,
                       (1 + BATCH_BINS + (unsized > 0)) * ui->line + ui->gap, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_VIOLET, "batch sizes");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "draws by triangles");
    box.y += ui->line + ui->gap;
    uint64_t most = unsized;
    for (int bin = 0; bin < BATCH_BINS; bin++) {
        most = MAX_OF(most, counts[TALLY_BATCHES + bin]);
    }
    for (int bin = 0; bin < BATCH_BINS; bin++) {
        int from = bin * BATCH_BIN_TRIANGLES;
        char label[24];
        if (bin == 0) {
            text_format(label, sizeof label, "<%d", BATCH_BIN_TRIANGLES);
        } else if (bin == BATCH_BINS - 1) {
            text_format(label, sizeof label, "%d+", from);
        } else {
            text_format(label, sizeof label, "%d-%d", from, from + BATCH_BIN_TRIANGLES - 1);
        }
        put_bin(&box, label, counts[TALLY_BATCHES + bin], most);
    }
    if (unsized) {
        put_bin(&box, "unknown", unsized, most);
    }
}
