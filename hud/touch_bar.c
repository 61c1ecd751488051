/* The buttons that take the place of the hint line for a finger. */
#include "hud/buttons.h"
#include "hud/panels.h"

static void add_steps(struct buttons *bar, const struct ui *ui) {
    const int columns_for_more = 100;
    bool is_wide = ui_columns_left(ui, SIDE_LEFT) >= columns_for_more;
    bool is_ranking = ui->model->view->mode == MODE_PROFILER && ui->model->profile;
    if (is_wide) {
        buttons_add_action(bar, is_ranking ? "↑ bucket" : "← pass",
                           is_ranking ? "prev-bucket" : "prev-pass");
    }
    buttons_add_action(bar, is_ranking ? "↑ rank" : "← draw",
                       is_ranking ? "scroll-up" : "prev-draw");
    buttons_add_action(bar, is_ranking ? "rank ↓" : "draw →",
                       is_ranking ? "scroll-down" : "next-draw");
    if (is_wide) {
        buttons_add_action(bar, is_ranking ? "bucket ↓" : "pass →",
                           is_ranking ? "next-bucket" : "next-pass");
    }
}

static void add_pages(struct buttons *bar) {
    buttons_add_action(bar, "← page", "prev-page");
    buttons_add_action(bar, "page →", "next-page");
}

static void add_usual(struct buttons *bar, const struct ui *ui) {
    const struct hud_model *model = ui->model;
    if (ui->is_small) {
        add_pages(bar);
    }
    buttons_add_action(bar, model->frozen ? "Resume" : binding_named("freeze")->label, "freeze");
    if (model->frozen) {
        add_steps(bar, ui);
    }
    buttons_add_action(bar, "Menu", "help")->is_lit = view_shows(model->view, PANEL_HELP);
}

void panel_touch_bar(struct ui *ui) {
    const struct hud_model *model = ui->model;
    struct buttons bar = {0};
    if (model->task.label) {
        buttons_add(&bar, "Cancel", (struct command){COMMAND_CANCEL});
    } else {
        add_usual(&bar, ui);
    }
    /* The app may need a touch to draw the frame that a command waits for. */
    if (!model->frozen) {
        buttons_add_action(&bar, "Done", "back");
    } else if (!model->task.label) {
        buttons_add(&bar, "Done", (struct command){COMMAND_PAGE, PAGE_LEAVE});
    }
    /* On a large surface only the menu has pages. They come last, so that no button moves. */
    if (!ui->is_small && !model->task.label && view_shows(model->view, PANEL_HELP)) {
        add_pages(&bar);
    }
    int width = MIN_OF(buttons_ample_width(ui, &bar), ui->free.width);
    width = ui->is_small && !model->task.label ? ui->free.width : width;
    ui_buttons(ui, ui_take_bottom(ui, width, buttons_height(ui, &bar, width)), &bar);
    ui_note_hints(ui, width, ui->finger);
}
