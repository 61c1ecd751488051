/* The panels of running figures. */
#include "hud/panels.h"
#include "profiler/experiments.h"

static struct figure figure_triangles(const struct sample *sample) {
    const uint64_t *counts = sample->tally.counts;
    if (!counts[TALLY_UNSIZED_DRAWS] || !counts[TALLY_TRIANGLES]) {
        return figure_count(counters[COUNTER_TRIANGLES].read(sample));
    }
    struct figure figure;
    text_format(figure.text, sizeof figure.text, "≥%s",
                figure_count((double)counts[TALLY_TRIANGLES]).text);
    return figure;
}

static struct figure figure_draws(const struct sample *sample) {
    return figure_count(counters[COUNTER_DRAWS].read(sample));
}

/* Returns the column after it. */
static int put_large_fps(struct box *box, double frame_ms) {
    const int digits = 5;
    struct draw_list *list = box->ui->list;
    const struct font_metrics *large = &list->atlas->metrics[FONT_LARGE];
    struct figure fps = figure_fps(frame_ms);
    int top = box->y + (2 * box->ui->line - large->line_height) / 2;
    int end = draw_list_text(list, FONT_LARGE, box->area.x, top, COLOR_GREEN, fps.text, digits + 1);
    int lowered = large->ascent - list->atlas->metrics[FONT_NORMAL].ascent;
    draw_list_text(list, FONT_NORMAL, end + box->ui->column / 2, top + lowered, COLOR_DIM, "fps",
                   3);
    return 2 * digits + 4;
}

void panel_info(struct ui *ui) {
    const struct hud_model *model = ui->model;
    const struct sample *sample = history_sample(model->history, 0);
    struct figure draws = figure_draws(sample);
    struct figure triangles = figure_triangles(sample);
    int draws_columns = MAX_OF(6, (int)text_count_characters(draws.text));
    int triangles_columns = MAX_OF(9, (int)text_count_characters(triangles.text));
    int name_columns =
        (int)MAX_OF(text_count_characters(model->renderer), text_count_characters(model->api));
    name_columns = MIN_OF(name_columns, 48);
    struct box box;
    if (!ui_top_bar(ui, 30 + draws_columns + triangles_columns + name_columns, 2 * ui->line,
                    &box)) {
        return;
    }
    double frame_ms = history_frame_ms(model->history);
    int column = put_large_fps(&box, frame_ms);
    column = box_cell(&box, column, 10, "frame time", COLOR_TEXT, figure_ms(frame_ms).text);
    column = box_cell(&box, column, draws_columns, "draws", COLOR_TEXT, draws.text);
    column = box_cell(&box, column, triangles_columns, "triangles", COLOR_TEXT, triangles.text);
    box_cell(&box, column, name_columns, model->api, COLOR_TEXT, model->renderer);
}

void panel_compact(struct ui *ui) {
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, 26, 2 * ui->line, &box)) {
        return;
    }
    double frame_ms = history_frame_ms(ui->model->history);
    put_large_fps(&box, frame_ms);
    box_text_right(&box, box_columns(&box), COLOR_TEXT, "%s", figure_ms(frame_ms).text);
    box_next_line(&box);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%s draws",
                   figure_draws(history_sample(ui->model->history, 0)).text);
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
    int lines =
        __builtin_popcount(model->experiments) + (model->clock != NULL) + (model->edit_count > 0);
    int comparison_height = model->frozen || !model->experiments ? 0 : 2 * ui->line + ui->gap;
    struct box box;
    if (!lines || !ui_side_panel(ui, SIDE_RIGHT, model->frozen ? 17 : 37,
                                 lines * ui->line + comparison_height, &box)) {
        return;
    }
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (model->experiments & EXPERIMENT_BIT(id)) {
            box_text(&box, 0, COLOR_AMBER, "● %s", experiments[id].label);
            box_text(&box, 17, COLOR_DIM, "%s", experiments[id].removes);
            box_next_line(&box);
        }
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
