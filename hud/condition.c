/* What `freeze when` waits for, and what that costs. */
#include "hud/buttons.h"
#include "hud/panels.h"

enum {
    MIN_COLUMNS = 29,
    MAX_COLUMNS = 56,
};

void panel_condition(struct ui *ui) {
    const struct hud_condition *condition = &ui->model->condition;
    if (!condition->text) {
        return;
    }
    struct error title;
    struct error problem = {""};
    error_format(&title, "● freeze when %s", condition->text);
    if (condition->last_miss) {
        error_format(&problem, "%s", condition->last_miss);
    } else if (condition->refusal) {
        error_format(&problem, "this frame could not be frozen, because %s", condition->refusal);
    }
    int wanted =
        (int)MAX_OF(text_count_characters(title.text), text_count_characters(problem.text) / 3);
    int columns = MIN_OF(CLAMP(wanted, MIN_COLUMNS, MAX_COLUMNS), ui_columns_left(ui, SIDE_RIGHT));
    int lines = ui_count_lines(title.text, columns) + 1 + ui_count_lines(problem.text, columns);
    struct box box;
    if (!ui_side_panel(ui, SIDE_RIGHT, columns,
                       lines * ui->line + (ui->is_touched ? ui->finger : 0), &box)) {
        ui->left_out++;
        return;
    }
    box_paragraph(&box, COLOR_AMBER, title.text);
    int column =
        box_text(&box, 0, COLOR_TEXT, "costs %s a frame", figure_ms(condition->cost_ms).text);
    struct buttons cancel = {0};
    buttons_add(&cancel, "Cancel", (struct command){COMMAND_FREEZE, FREEZE_WHEN, SWITCH_OFF});
    if (ui->model->keyboard == KEYBOARD_HELD && !ui->is_touched) {
        /* At the edge, or each change of the cost would move it from under the pointer. */
        static const char label[] = "cancel";
        column = MAX_OF(column + 1, box_columns(&box) - (int)text_count_characters(label));
        box_choice(&box, column, label, false, cancel.items[0].spot.command);
    }
    box_next_line(&box);
    if (ui->is_touched) {
        box_buttons(&box, &cancel);
    }
    box_paragraph(&box, COLOR_RED, problem.text);
}
