/* What the HUD has to tell: what alters the app, what a frozen frame lacks, and what is under way.
 */
#include "hud/panels.h"
#include "profiler/experiments.h"

#include <assert.h>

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

static struct figure describe_edits(const struct hud_model *model) {
    struct figure edits;
    text_format(edits.text, sizeof edits.text, "%zu shader edit%s", model->edit_count,
                model->edit_count == 1 ? "" : "s");
    return edits;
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
        box_text(&box, 0, COLOR_AMBER, "● %s", describe_edits(model).text);
        box_next_line(&box);
    }
    if (comparison_height) {
        box.y += ui->gap;
        put_comparison(&box, model);
    }
}

/* A task that only waits has no progress to show. */
void panel_progress(struct ui *ui) {
    const int figure_columns = 5;
    const struct hud_task *task = &ui->model->task;
    int wanted = MAX_OF((int)text_count_characters(task->label) + figure_columns, 46);
    int columns = MIN_OF(wanted, ui_columns_left(ui, SIDE_LEFT));
    int lines = ui_count_lines(task->label, columns - figure_columns);
    struct box box;
    if (!ui_bottom_bar(ui, columns, lines * ui->line + ui->line / 2, &box)) {
        return;
    }
    if (task->progress > 0) {
        box_text_right(&box, columns, COLOR_DIM, "%.0f%%", task->progress * 100);
    }
    struct rect bar = {box.area.x, box.y + lines * ui->line + ui->line / 6, box.area.width,
                       ui->line / 3};
    box.area.width -= figure_columns * ui->column;
    box_paragraph(&box, COLOR_TEXT, task->label);
    draw_list_rect(ui->list, bar, COLOR_RULE);
    ui_fill_bar(ui, bar, task->progress, COLOR_BLUE);
}

void panel_caveats(struct ui *ui, paragraph_writer *write) {
    assert(ui->model->frozen);
    const struct frame_summary *summary = ui->model->frozen->summary;
    struct error words;
    if (caveats_describe_refusal(&summary->caveats, summary->number, &words)) {
        write(ui, COLOR_AMBER, words.text);
    }
    if (caveats_describe_left_out(&summary->caveats, summary->number, &words)) {
        write(ui, COLOR_AMBER, words.text);
    }
    if (ui->model->condition.met) {
        write(ui, COLOR_AMBER, ui->model->condition.met);
    }
}

/* All of the notes' page in one line, since what alters the app must be seen on every page. */
void panel_notes_line(struct ui *ui) {
    const struct hud_model *model = ui->model;
    const struct frame_caveats *caveats =
        model->frozen && ui_is_tiny(ui) ? &model->frozen->summary->caveats : NULL;
    struct figure edits = describe_edits(model);
    const char *notes[EXPERIMENT_COUNT + 7] = {
        caveats && caveats->refused_frame ? "a later frame" : NULL,
        caveats && caveats_is_partial(caveats) ? "work is left out" : NULL,
        caveats ? model->condition.met : NULL,
        model->is_recording ? "recording" : NULL,
        model->condition.text ? "freeze when" : NULL,
        model->clock,
        model->edit_count ? edits.text : NULL,
    };
    char text[UI_LINE_SIZE] = "";
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        notes[COUNT_OF(notes) - EXPERIMENT_COUNT + id] =
            model->experiments & EXPERIMENT_BIT(id) ? experiments[id].label : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (notes[i]) {
            text_format_more(text, sizeof text, "%s● %s", text[0] ? "  " : "", notes[i]);
        }
    }
    struct box box;
    if (text[0] && ui_top_bar(ui, (int)text_count_characters(text), ui->line, &box)) {
        box_text(&box, 0, COLOR_AMBER, "%s", text);
    }
}

void panel_notice(struct ui *ui) {
    const struct hud_model *model = ui->model;
    if (model->notice) {
        ui_paragraph(ui, model->notice_is_failure ? COLOR_RED : COLOR_TEXT, model->notice);
    }
}

bool panel_asks_for_frame(struct ui *ui) {
    bool is_debugger = ui->model->view->mode == MODE_DEBUGGER;
    bool lacks_frame = is_debugger ? !ui->model->frozen : !ui->model->profile;
    if (lacks_frame) {
        char text[UI_LINE_SIZE];
        text_format(text, sizeof text, "%s%s%s.",
                    is_debugger ? "Freeze a frame to step through its draws"
                                : "Profile a frame to rank its draws by time",
                    ui->is_touched ? ": " : "",
                    ui->is_touched ? binding_advice(is_debugger ? "freeze" : "profile", true).text
                                   : "");
        ui_paragraph(ui, COLOR_TEXT, text);
    }
    return lacks_frame;
}
