/* The scrolling graphs and the batch-size histogram. */
#include "hud/panels.h"
#include "hud/plot.h"

/* Sampled frames are left out, since they have no time of their own. */
static void read_series(struct series *series, const struct history *history,
                        const struct counter *counter, size_t most) {
    series->count = 0;
    for (size_t age = 0; age < history_count(history) && series->count < most; age++) {
        const struct sample *sample = history_sample(history, age);
        if (!sample->is_sampled) {
            series->values[series->count++] = counter->read(sample);
        }
    }
}

static double newest_known(const struct series *series) {
    for (size_t age = 0; age < series->count; age++) {
        if (number_known(series->values[age])) {
            return series->values[age];
        }
    }
    return UNKNOWN;
}

void panel_graph(struct ui *ui, enum counter_id id, color ink) {
    const struct counter *counter = &counters[id];
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, PLOT_PANEL_COLUMNS, (1 + PLOT_LINES) * ui->line + ui->gap,
                       &box)) {
        return;
    }
    struct plot plot = plot_place(&box);
    struct series series;
    read_series(&series, ui->model->history, counter, plot.capacity);
    double highest = series_highest(&series);

    struct figure (*figure)(double) = counter->unit[0] ? figure_ms : figure_count;
    int column = box_text(&box, 0, ink, "%s", counter->label);
    box_text(&box, column + 2, COLOR_TEXT, "%s", figure(newest_known(&series)).text);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "max %s", figure(highest).text);
    plot_draw_axes(&plot, highest, counter->decimals ? 0.01 : 2);
    plot_draw_series(&plot, &series, ink, true);
}

static void put_bin(struct box *box, const char *label, uint64_t draws, uint64_t most_draws) {
    const int label_columns = 8;
    const int count_columns = 7;
    struct rect bar =
        box_bar(box, label_columns + 1, box_columns(box) - label_columns - count_columns - 1);
    draw_list_rect(box->ui->list, bar, COLOR_WELL);
    ui_fill_bar(box->ui, bar, (double)draws / (double)MAX_OF(most_draws, 1U), COLOR_VIOLET);
    box_text_right(box, label_columns, COLOR_DIM, "%s", label);
    box_text_right(box, box_columns(box), draws ? COLOR_TEXT : COLOR_DIM, "%s",
                   figure_count((double)draws).text);
    box_next_line(box);
}

void panel_batches(struct ui *ui) {
    const uint64_t *counts = history_sample(ui->model->history, 0)->tally.counts;
    uint64_t unsized = counts[TALLY_UNSIZED_DRAWS];
    struct box box;
    if (!ui_side_panel(ui, SIDE_RIGHT, PLOT_PANEL_COLUMNS,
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
