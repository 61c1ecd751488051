/* The hint line and the help. A click on a key there presses it. */
#include "hud/panels.h"

#include <string.h>
#include <xkbcommon/xkbcommon-keysyms.h>

/* A list ends with a NULL cap. The hints that matter most come first. */
struct hint {
    const char *cap;
    const char *text;
    uint32_t keys[3]; /* one for the whole hint, or one for each word of the cap */
};

static const struct hint *choose_hints(const struct hud_model *model) {
    static const struct hint absent[] = {{"--at", "scripts vhud; there is no keyboard here"}, {0}};
    static const struct hint with_app[] = {{"F9", "controls"}, {0}};
    static const struct hint held[] = {
        {"Esc", "back to app", {XKB_KEY_Escape}},
        {"?", "help", {XKB_KEY_question}},
        {"Space", "freeze", {XKB_KEY_space}},
        {"P", "profile", {XKB_KEY_p}},
        {"D", "diagnose", {XKB_KEY_d}},
        {"T V N", "experiments", {XKB_KEY_t, XKB_KEY_v, XKB_KEY_n}},
        {"B", "batches", {XKB_KEY_b}},
        {"H", "hide", {XKB_KEY_h}},
        {0},
    };
    static const struct hint frozen[] = {
        {"Space", "resume", {XKB_KEY_space}},
        {"← →", "step", {XKB_KEY_Left, XKB_KEY_Right}},
        {"?", "help", {XKB_KEY_question}},
        {"Tab", "inspect", {XKB_KEY_Tab}},
        {"P", "profile", {XKB_KEY_p}},
        {"E", "edit shaders", {XKB_KEY_e}},
        {"click", "pixel history"},
        {"+ -", "zoom", {XKB_KEY_plus, XKB_KEY_minus}},
        {", .", "pass", {XKB_KEY_comma, XKB_KEY_period}},
        {0},
    };
    static const struct hint ranked[] = {
        {"Space", "resume", {XKB_KEY_space}},
        {"↑ ↓", "select", {XKB_KEY_Up, XKB_KEY_Down}},
        {"?", "help", {XKB_KEY_question}},
        {"Y", "what if", {XKB_KEY_y}},
        {"3", "debugger", {XKB_KEY_3}},
        {"[ ]", "bucket", {XKB_KEY_bracketleft, XKB_KEY_bracketright}},
        {"5-8", "regroup"},
        {"P", "again", {XKB_KEY_p}},
        {0},
    };
    static const struct hint working[] = {{"Esc", "cancel"}, {0}};
    if (model->keyboard == KEYBOARD_ABSENT) {
        return absent;
    }
    if (model->task.label && (model->frozen || model->keyboard == KEYBOARD_HELD)) {
        return working;
    }
    if (!model->frozen) {
        return model->keyboard == KEYBOARD_HELD ? held : with_app;
    }
    return model->profile && model->view->mode == MODE_PROFILER ? ranked : frozen;
}

static int hint_columns(const struct hint *hint) {
    return (int)(text_count_characters(hint->cap) + 1 + text_count_characters(hint->text));
}

static void add_key_hotspot(struct box *box, int column, int columns, uint32_t key) {
    struct rect area = box_cells(box, column, columns + 1);
    area.x -= box->ui->column / 2;
    ui_add_hotspot(box->ui, (struct hotspot){area, HOTSPOT_KEY, binding_find(key)});
}

static void add_hotspots(struct box *box, int column, int columns, const struct hint *hint) {
    if (hint->keys[0] && !hint->keys[1]) {
        add_key_hotspot(box, column, columns, hint->keys[0]);
        return;
    }
    const char *word = hint->cap;
    for (size_t i = 0; i < COUNT_OF(hint->keys) && hint->keys[i]; i++) {
        const char *next = word + strcspn(word, " ");
        int width = (int)(text_count_characters(word) - text_count_characters(next));
        add_key_hotspot(box, column, width, hint->keys[i]);
        column += width + 1;
        word = next + (*next == ' ');
    }
}

/* Returns the column after it. */
static int put_hint(struct box *box, int column, int spacing, color ink, const struct hint *hint) {
    add_hotspots(box, column, hint_columns(hint) + spacing - 1, hint);
    return box_text(box, box_key_cap(box, column, hint->cap) + spacing, ink, "%s", hint->text);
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
        column = put_hint(&box, column, 1, COLOR_DIM, hint) + spacing;
    }
}

enum {
    CAP_COLUMNS = 10,
    HELP_COLUMNS = CAP_COLUMNS + 24,
};

static void put_help(struct box box, int index, int rows, const struct binding *binding) {
    bool has_twin = strchr(binding->caps, ' ') && !binding[1].help;
    struct hint hint = {
        binding->caps, binding->help, {binding->keysym, has_twin ? binding[1].keysym : 0}};
    int column = index / rows * HELP_COLUMNS + CAP_COLUMNS - (int)text_count_characters(hint.cap);
    box.y += index % rows * (box.ui->line + box.ui->gap / 2);
    put_hint(&box, column, 2, COLOR_TEXT, &hint);
}

/* The frozen frame's keys are listed only there, and first. */
static size_t list_helped(const struct hud_model *model, const struct binding **helped,
                          size_t most) {
    size_t count = 0;
    for (int is_frozen = model->frozen != NULL; is_frozen >= 0; is_frozen--) {
        for (size_t i = 0; i < binding_count && count < most; i++) {
            if (bindings[i].help && !(bindings[i].flags & BINDING_FROZEN) == !is_frozen) {
                helped[count++] = &bindings[i];
            }
        }
    }
    return count;
}

void panel_help(struct ui *ui) {
    const struct binding *helped[64];
    int row_height = ui->line + ui->gap / 2;
    int most_rows = MAX_OF(ui_lines_left(ui, SIDE_LEFT) * ui->line / row_height - 1, 1);
    int total = (int)list_helped(ui->model, helped, COUNT_OF(helped));
    int count = MIN_OF(total, 2 * most_rows);
    int rows = MAX_OF((count + 1) / 2, 1);
    struct box box;
    if (!ui_centered_panel(ui, 2 * HELP_COLUMNS, (1 + rows) * row_height, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "keys");
    if (count < total) {
        box_text_right(&box, box_columns(&box), COLOR_DIM, "%d more in a taller window",
                       total - count);
    }
    box.y += ui->line + ui->gap;
    for (int i = 0; i < count; i++) {
        put_help(box, i, rows, helped[i]);
    }
}
