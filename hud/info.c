/* The panels of running figures. */
#include "hud/panels.h"
#include "hud/plot.h"
#include "profiler/experiments.h"

static struct figure figure_triangles(const struct history *history) {
    const uint64_t *counts = history->tally.counts;
    if (!counts[TALLY_UNSIZED_DRAWS] || !counts[TALLY_TRIANGLES]) {
        return figure_count(history_sample(history, 0)->values[COUNTER_TRIANGLES]);
    }
    struct figure figure;
    text_format(figure.text, sizeof figure.text, "≥%s",
                figure_count((double)counts[TALLY_TRIANGLES]).text);
    return figure;
}

static struct figure figure_draws(const struct sample *sample) {
    return figure_count(sample->values[COUNTER_DRAWS]);
}

/* Returns the column after it. An app that draws only now and then has no frame rate. */
static int put_large_fps(struct box *box, const struct history *history) {
    const int digits = 5;
    struct draw_list *list = box->ui->list;
    const struct font_metrics *large = &list->atlas->metrics[FONT_LARGE];
    double frame_ms = history_frame_ms(history);
    bool is_idle = !number_known(frame_ms) && history_is_idling(history);
    struct figure fps = is_idle ? (struct figure){"idle"} : figure_fps(frame_ms);
    int top = box->y + (2 * box->ui->line - large->line_height) / 2;
    int end = draw_list_text(list, FONT_LARGE, box->area.x, top, COLOR_GREEN, fps.text, digits + 1);
    int lowered = large->ascent - list->atlas->metrics[FONT_NORMAL].ascent;
    draw_list_text(list, FONT_NORMAL, end + box->ui->column / 2, top + lowered, COLOR_DIM,
                   is_idle ? "" : "fps", 3);
    return 2 * digits + 4;
}

static struct figure figure_low(double frame_ms) {
    struct figure figure = figure_fps(frame_ms);
    text_format_more(figure.text, sizeof figure.text, "%s", number_known(frame_ms) ? " fps" : "");
    return figure;
}

static struct figure figure_time(const struct history *history) {
    return figure_ms(history_is_idling(history) ? history_mean(history, COUNTER_BUSY_MS)
                                                : history_frame_ms(history));
}

void panel_info(struct ui *ui) {
    const int fps_columns = 14;
    const int min_name_columns = 8;
    const struct hud_model *model = ui->model;
    const struct sample *sample = history_sample(model->history, 0);
    bool is_idling = history_is_idling(model->history);
    struct {
        const char *label; /* NULL for none */
        int columns;
        struct figure figure;
    } cells[] = {
        {is_idling ? "busy time" : "frame time", 10, figure_time(model->history)},
        {is_idling ? "idle" : NULL, 4, figure_percent(history_idle_share(model->history))},
        {"draws", 6, figure_draws(sample)},
        {"triangles", 9, figure_triangles(model->history)},
        {"1% low", 8, figure_low(model->history->spread.low_ms)},
        {"0.1% low", 8, figure_low(model->history->spread.lowest_ms)},
        {"elapsed", 7, figure_elapsed(model->elapsed_s)},
    };
    size_t name_columns =
        MAX_OF(text_count_characters(model->renderer), text_count_characters(model->api));
    int columns = fps_columns + (int)MIN_OF(name_columns, 48U);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        cells[i].columns =
            MAX_OF(cells[i].columns, (int)text_count_characters(cells[i].figure.text));
        columns += cells[i].label ? cells[i].columns + 2 : 0;
    }
    struct box box;
    if (!ui_top_bar(ui, columns, 2 * ui->line, &box)) {
        return;
    }
    int column = put_large_fps(&box, model->history);
    for (size_t i = 0; i < COUNT_OF(cells) && column + cells[i].columns <= box_columns(&box); i++) {
        if (cells[i].label) {
            column = box_cell(&box, column, cells[i].columns, cells[i].label, COLOR_TEXT,
                              cells[i].figure.text);
        }
    }
    if (column + min_name_columns <= box_columns(&box)) {
        box_cell(&box, column, box_columns(&box) - column, model->api, COLOR_TEXT, model->renderer);
    }
}

/* The busy times, with no axis: it shows a hitch, and nothing more. */
static void put_sparkline(const struct box *box, int columns) {
    struct plot plot = plot_begin(box);
    struct series series;
    plot.area = box_cells(box, 0, columns);
    plot.area.y += box->ui->line / 6;
    plot.area.height -= box->ui->line / 6;
    graph_read_series(&series, box->ui->model->history, COUNTER_BUSY_MS,
                      (size_t)(plot.area.width / plot.step));
    plot_set_top(&plot, series_highest(&series), 0.01);
    plot_draw_series(&plot, &series, COLOR_GREEN, true);
}

void panel_compact(struct ui *ui) {
    const struct history *history = ui->model->history;
    struct box box;
    if (!ui_panel_in(ui, ui_find_room(ui, SIDE_LEFT, 28, 28, 2), 3 * ui->line, &box)) {
        return;
    }
    bool is_idling = history_is_idling(history);
    int column = put_large_fps(&box, history);
    box_text_right(&box, box_columns(&box), COLOR_TEXT, "%s%s", is_idling ? "busy " : "",
                   figure_time(history).text);
    box_next_line(&box);
    double draws = history_sample(history, 0)->values[COUNTER_DRAWS];
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%s draw%s", figure_brief(draws).text,
                   draws == 1 ? "" : "s");
    box_next_line(&box);
    put_sparkline(&box, column - 1);
    struct figure last = is_idling ? figure_percent(history_idle_share(history))
                                   : figure_fps(history->spread.low_ms);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%s %s", is_idling ? "idle" : "1% low",
                   last.text);
}

static void put_comparison(struct box *box, const struct hud_model *model) {
    double before_ms = history_before_ms(model->history);
    double after_ms = history_after_ms(model->history, model->experiments);
    double percent = (after_ms / before_ms - 1) * 100;
    char change[16] = "n/a";
    if (number_known(percent)) {
        text_format(change, sizeof change, "%+.0f%%", percent);
    }
    int column = box_cell(box, 0, 10, "before", COLOR_TEXT, figure_ms(before_ms).text);
    column = box_cell(box, column, 10, "after", COLOR_TEXT, figure_ms(after_ms).text);
    box_cell(box, column, 8, "change", percent < -5 ? COLOR_GREEN : COLOR_TEXT, change);
}

void panel_experiments(struct ui *ui) {
    const struct hud_model *model = ui->model;
    bool spares =
        !model->frozen && experiments_alter_draws(model->experiments) && model->spared_draws > 0;
    int lines = __builtin_popcount(model->experiments) + spares + (model->clock != NULL) +
                (model->edit_count > 0) + model->is_recording;
    int comparison_height =
        !model->frozen && model->experiments && !(model->experiments & PICTURE_EXPERIMENTS)
            ? 2 * ui->line + ui->gap
            : 0;
    struct box box;
    int columns = lines == model->is_recording ? 11 : model->frozen ? 17 : 37;
    if (!lines ||
        !ui_side_panel(ui, SIDE_RIGHT, columns, lines * ui->line + comparison_height, &box)) {
        return;
    }
    if (model->is_recording) {
        box_text(&box, 0, COLOR_RED, "● recording");
        box_next_line(&box);
    }
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (model->experiments & EXPERIMENT_BIT(id)) {
            box_text(&box, 0, COLOR_AMBER, "● %s", experiments[id].label);
            box_text(&box, 17, COLOR_DIM, "%s", experiments[id].effect);
            box_next_line(&box);
        }
    }
    if (spares) {
        bool is_one = model->spared_draws == 1;
        box_text(&box, 0, COLOR_TEXT, "%s draw%s spared",
                 figure_brief((double)model->spared_draws).text, is_one ? "" : "s");
        box_text_right(&box, box_columns(&box), COLOR_DIM, "%s may last",
                       is_one ? "its result" : "results");
        box_next_line(&box);
    }
    if (model->clock) {
        box_text(&box, 0, COLOR_AMBER, "● %s", model->clock);
        box_next_line(&box);
    }
    if (model->edit_count > 0) {
        box_text(&box, 0, COLOR_AMBER, "● %zu shader edit%s", model->edit_count,
                 model->edit_count == 1 ? "" : "s");
        box_next_line(&box);
    }
    if (comparison_height) {
        box.y += ui->gap;
        put_comparison(&box, model);
    }
}

void panel_progress(struct ui *ui) {
    const struct hud_task *task = &ui->model->task;
    struct box box;
    if (!ui_bottom_bar(ui, 46, ui->line * 3 / 2, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_TEXT, "%s", task->label);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%.0f%%", task->progress * 100);
    struct rect bar = {box.area.x, box.y + ui->line * 7 / 6, box.area.width, ui->line / 3};
    draw_list_rect(ui->list, bar, COLOR_RULE);
    ui_fill_bar(ui, bar, task->progress, COLOR_BLUE);
}
