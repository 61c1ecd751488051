/* The scrolling graphs of counters. */
#include "hud/panels.h"
#include "hud/plot.h"
#include "profiler/hitch/list.h"

#include <assert.h>

enum {
    MAX_PAIRED_LABEL = 9
};

void graph_read_series(struct series *series, const struct history *history, enum counter_id id,
                       size_t max) {
    assert(max <= PLOT_MAX_VALUES);
    series->count = MIN_OF(history_count(history), max);
    for (size_t age = 0; age < series->count; age++) {
        series->values[age] = sample_get(history_sample(history, age), id);
    }
}

/* Times change too fast to be read, so they are averaged. */
static struct figure figure_now(const struct history *history, enum counter_id id) {
    return figure_of(id, id == COUNTER_FRAME_MS ? history_frame_ms(history)
                         : counter_get(id)->unit == COUNTER_UNIT_MS
                             ? history_mean(history, id)
                             : sample_get(history_sample(history, 0), id));
}

/* The explained one is lit up, and a dotted line leads from it to the plot's edge. */
static void mark_hitches(const struct plot *plot, const struct series *series) {
    const struct hitch_list *hitches = plot->box.ui->model->hitches;
    for (size_t i = 0; hitches && i < hitches->count && hitches->ages[i] < series->count; i++) {
        size_t age = hitches->ages[i];
        bool is_explained = hitches->sentence[0] && age == hitches->age;
        plot_mark(plot, age, series->values[age],
                  color_faded(COLOR_AMBER, is_explained ? 0xff : 0x80), is_explained);
    }
}

/* Each unit has a scale of its own, and the axis is labelled only where there is just one. */
double graph_plot(const struct box *box, const struct graph *graph, const color *colors) {
    assert(graph->count > 0 && graph->count <= GRAPH_MAX_COUNTERS);
    static const double min_tops[COUNTER_UNIT_KINDS] = {2, 0.01, 2, 2};
    struct plot plot = plot_begin(box);
    struct series series[GRAPH_MAX_COUNTERS];
    double highest[COUNTER_UNIT_KINDS] = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    enum counter_unit first = counter_get(graph->counters[0])->unit;
    bool is_mixed = false;
    for (size_t i = 0; i < graph->count; i++) {
        enum counter_unit unit = counter_get(graph->counters[i])->unit;
        graph_read_series(&series[i], box->ui->model->history, graph->counters[i], plot.capacity);
        double own = series_highest(&series[i]);
        highest[unit] = !number_known(highest[unit]) || own > highest[unit] ? own : highest[unit];
        is_mixed |= unit != first;
    }
    plot.unit = first;
    plot_draw_axes(&plot, is_mixed ? UNKNOWN : highest[first], min_tops[first]);
    for (size_t i = graph->count; i-- > 0;) {
        plot.unit = counter_get(graph->counters[i])->unit;
        plot_set_top(&plot, highest[plot.unit], min_tops[plot.unit]);
        plot_draw_series(&plot, &series[i], colors[i], i == 0);
    }
    if (graph->counters[0] == COUNTER_FRAME_MS || graph->counters[0] == COUNTER_BUSY_MS) {
        mark_hitches(&plot, &series[0]);
    }
    return series_highest(&series[0]);
}

/* How many counters share a line of the legend. The first is in the panel's title instead. */
static size_t pairs_in_a_line(const struct graph *graph, int columns) {
    for (size_t i = 1; i < graph->count; i++) {
        if (text_count_characters(counter_get(graph->counters[i])->label) > MAX_PAIRED_LABEL) {
            return 1;
        }
    }
    return columns >= PLOT_PANEL_COLUMNS ? 2 : 1;
}

static void put_legend(struct box *box, const struct graph *graph, const color *colors) {
    size_t across = pairs_in_a_line(graph, box_columns(box));
    int columns = (box_columns(box) + 1) / (int)across;
    bool has_estimate = false;
    for (size_t i = 1; i < graph->count; i++) {
        enum counter_id id = graph->counters[i];
        size_t slot = (i - 1) % across;
        if (i > 1 && slot == 0) {
            box_next_line(box);
        }
        struct figure now = figure_now(box->ui->model->history, id);
        size_t characters =
            text_count_characters(counter_get(id)->label) + 1 + text_count_characters(now.text);
        bool has_wide_gap = across > 1 && slot == 0 && (int)characters <= columns - 2;
        box_pair(box, (int)slot * columns, columns - 1 - has_wide_gap, colors[i],
                 counter_get(id)->label, now.text);
        has_estimate |= counter_get(id)->is_estimated;
    }
    if (has_estimate && (graph->count - 1) % across) {
        box_note(box, columns, "≈ estimated");
    }
}

void panel_graph(struct ui *ui, const struct graph *graph, size_t first_color) {
    color colors[GRAPH_MAX_COUNTERS];
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        colors[i] = panel_series_color(first_color + i);
    }
    struct room room = ui_find_room(ui, SIDE_LEFT, PLOT_PANEL_COLUMNS, PLOT_MIN_COLUMNS,
                                    PLOT_LINES + 1 + (int)graph->count / 2);
    size_t across = pairs_in_a_line(graph, room.columns);
    int legend_lines = (int)((graph->count - 2 + across) / across);
    int height = (1 + PLOT_LINES + legend_lines) * ui->line + (legend_lines ? 2 : 1) * ui->gap;
    struct box box;
    if (!ui_panel_in(ui, room, height, &box)) {
        return;
    }
    enum counter_id first = graph->counters[0];
    struct figure now = figure_now(ui->model->history, first);
    int label_columns = box_columns(&box) - (int)text_count_characters(now.text) - 2;
    int column = box_text_within(&box, 0, label_columns, colors[0], counter_get(first)->label);
    column = box_text(&box, column + 2, COLOR_TEXT, "%s", now.text);
    char note[48];
    box_note(&box, column,
             text_format(note, sizeof note, "max %s",
                         figure_of(first, graph_plot(&box, graph, colors)).text));
    box.y += (1 + PLOT_LINES) * ui->line + 2 * ui->gap;
    put_legend(&box, graph, colors);
}

void panel_timing(struct ui *ui) {
    enum counter_id time =
        history_has_pauses(ui->model->history) ? COUNTER_BUSY_MS : COUNTER_FRAME_MS;
    struct graph timing = {4, {time, COUNTER_DRIVER_MS, COUNTER_WAIT_MS, COUNTER_GPU_IDLE_MS}};
    panel_graph(ui, &timing, 0);
}

void panel_draws(struct ui *ui) {
    panel_graph(ui, &(struct graph){1, {COUNTER_DRAWS}}, 1);
}
