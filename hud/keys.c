/* The hint line and the help. */
#include "hud/bindings.h"
#include "hud/panels.h"

/* A list ends with a NULL cap. The hints that matter most come first. */
struct hint {
    const char *cap;
    const char *text;
};

static const struct hint *choose_hints(const struct hud_model *model) {
    static const struct hint absent[] = {{"--at", "scripts vhud; there is no keyboard here"}, {0}};
    static const struct hint with_app[] = {{"F9", "controls"}, {0}};
    static const struct hint held[] = {
        {"Esc", "back to app"},   {"?", "help"},    {"Space", "freeze"}, {"P", "profile"},
        {"T V N", "experiments"}, {"B", "batches"}, {"H", "hide"},       {0},
    };
    static const struct hint frozen[] = {
        {"Space", "resume"}, {"← →", "step"}, {"PgUp PgDn", "by ten"},
        {"P", "profile"},    {"?", "help"},   {0},
    };
    static const struct hint ranked[] = {
        {"Space", "resume"}, {"↑ ↓", "select"}, {"3", "debugger"},
        {"P", "again"},      {"?", "help"},     {0},
    };
    static const struct hint profiling[] = {{"Esc", "cancel"}, {0}};
    if (model->keyboard == KEYBOARD_ABSENT) {
        return absent;
    }
    if (!model->frozen) {
        return model->keyboard == KEYBOARD_HELD ? held : with_app;
    }
    if (model->frozen->is_profiling) {
        return profiling;
    }
    return model->profile && model->view->mode == MODE_PROFILER ? ranked : frozen;
}

static int hint_columns(const struct hint *hint) {
    return (int)(text_count_characters(hint->cap) + 1 + text_count_characters(hint->text));
}

void panel_hints(struct ui *ui) {
    const int spacing = 2;
    const struct hint *hints = choose_hints(ui->model);
    const struct hint *end = hints + 1;
    int columns = hint_columns(hints);
    while (end->cap && columns + spacing + hint_columns(end) <= ui_columns_left(ui, SIDE_LEFT)) {
        columns += spacing + hint_columns(end++);
    }
    struct box box;
    if (!ui_bottom_bar(ui, columns, ui->line, &box)) {
        return;
    }
    int column = 0;
    for (const struct hint *hint = hints; hint < end; hint++) {
        column = box_key_cap(&box, column, hint->cap);
        column = box_text(&box, column + 1, COLOR_DIM, "%s", hint->text) + spacing;
    }
}

enum {
    CAP_COLUMNS = 9,
    HELP_COLUMNS = CAP_COLUMNS + 23,
};

static void put_help(struct box box, int index, int rows, const char *caps, const char *help) {
    int column = index / rows * HELP_COLUMNS;
    box.y += index % rows * (box.ui->line + box.ui->gap / 2);
    box_key_cap(&box, column + CAP_COLUMNS - (int)text_count_characters(caps), caps);
    box_text(&box, column + CAP_COLUMNS + 2, COLOR_TEXT, "%s", help);
}

void panel_help(struct ui *ui) {
    int entries = 1;
    for (size_t i = 0; i < binding_count; i++) {
        entries += bindings[i].help != NULL;
    }
    int rows = (entries + 1) / 2;
    struct box box;
    if (!ui_centered_panel(ui, 2 * HELP_COLUMNS, (1 + rows) * (ui->line + ui->gap / 2), &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "keys");
    box.y += ui->line + ui->gap;
    int index = 0;
    for (size_t i = 0; i < binding_count; i++) {
        if (bindings[i].help) {
            put_help(box, index++, rows, bindings[i].caps, bindings[i].help);
        }
    }
    put_help(box, index, rows, "F9 Esc", "give the keys back");
}
