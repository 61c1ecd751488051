/* The hint line and the help. A click on a key there presses it. */
#include "hud/panels.h"

#include <string.h>

/* A list ends with a NULL text. The hints that matter most come first. */
struct hint {
    const char *text;
    const char *actions[BINDINGS_MAX_IN_A_ROW];
    const char *cap; /* for one with no actions */
};

static const struct hint *choose_hints(const struct ui *ui) {
    const int columns_for_either = 40;
    const struct hud_model *model = ui->model;
    static const struct hint absent[] = {{"scripts vhud; there is no keyboard here", .cap = "--at"},
                                         {0}};
    static const struct hint with_app[] = {{"controls", {"controls"}}, {0}};
    static const struct hint with_finger[] = {{"top left corner for controls", .cap = "hold"}, {0}};
    static const struct hint with_either[] = {
        {"controls", {"controls"}}, {"the top left corner", .cap = "or hold"}, {0}};
    static const struct hint held[] = {
        {"back to app", {"back"}},
        {"page", {"prev-page", "next-page"}},
        {"help", {"help"}},
        {"freeze", {"freeze"}},
        {"profile", {"profile"}},
        {"diagnose", {"diagnose"}},
        {"experiments", {"2x2", "null-viewport", "no-draws"}},
        {"batches", {"batches"}},
        {"console", {"console"}},
        {"hide", {"hide"}},
        {0},
    };
    static const struct hint console[] = {
        {"back to app", {"back"}},
        {"dashboard", {"dashboard"}},
        {"scroll", {"scroll-up", "scroll-down"}},
        {"filter", {"filter"}},
        {"stop", {"stop"}},
        {"clear", {"clear"}},
        {"help", {"help"}},
        {0},
    };
    static const struct hint frozen[] = {
        {"resume", {"freeze"}},
        {"page", {"prev-page", "next-page"}},
        {"step", {"prev-draw", "next-draw"}},
        {"help", {"help"}},
        {"inspect", {"next-inspector"}},
        {"profile", {"profile"}},
        {"edit shaders", {"edit"}},
        {"pixel history", .cap = "click"},
        {"zoom", {"zoom-in", "zoom-out"}},
        {"pass", {"prev-pass", "next-pass"}},
        {0},
    };
    static const struct hint ranked[] = {
        {"resume", {"freeze"}},
        {"page", {"prev-page", "next-page"}},
        {"select", {"scroll-up", "scroll-down"}},
        {"help", {"help"}},
        {"what if", {"what-if"}},
        {"debugger", {"debugger"}},
        {"bucket", {"prev-bucket", "next-bucket"}},
        {"regroup", {"by-program", "by-textures", "by-raster", "by-target", "by-function"}},
        {"again", {"profile"}},
        {0},
    };
    static const struct hint working[] = {{"cancel", {"back"}}, {0}};
    if (model->keyboard == KEYBOARD_ABSENT) {
        return absent;
    }
    if (model->task.label && hud_has_controls(model)) {
        return working;
    }
    if (!model->frozen && model->keyboard == KEYBOARD_HELD) {
        return model->view->mode == MODE_CONSOLE ? console : held;
    }
    if (!model->frozen) {
        bool fits_both = ui_columns_left(ui, SIDE_LEFT) >= columns_for_either;
        return model->view->uses_touch      ? with_finger
               : !model->view->offers_touch ? with_app
               : fits_both                  ? with_either
                                            : with_finger;
    }
    return model->profile && model->view->mode == MODE_PROFILER ? ranked : frozen;
}

/* A hint, or a line of the help, with the keys as they are bound. The caps are "" for none. */
struct entry {
    const char *text;
    const struct binding *bindings[BINDINGS_MAX_IN_A_ROW + 1];
    struct key_cap caps;
};

static struct entry entry_of_hint(const struct hint *hint) {
    struct entry entry = {hint->text};
    for (size_t i = 0; i < COUNT_OF(hint->actions) && hint->actions[i]; i++) {
        entry.bindings[i] = binding_named(hint->actions[i]);
    }
    entry.caps = binding_caps(entry.bindings);
    if (hint->cap) {
        text_format(entry.caps.text, sizeof entry.caps.text, "%s", hint->cap);
    }
    return entry;
}

static int entry_columns(const struct entry *entry) {
    return (int)(text_count_characters(entry->caps.text) + 1 + text_count_characters(entry->text));
}

static void add_key_hotspot(struct box *box, int column, int columns,
                            const struct binding *binding) {
    struct rect area = box_cells(box, column, columns + 1);
    area.x -= box->ui->column / 2;
    ui_add_hotspot(box->ui, (struct hotspot){area, HOTSPOT_KEY, binding});
}

/* One hotspot for the whole entry, or one for each of its keys. */
static void add_hotspots(struct box *box, int column, int columns, const struct entry *entry) {
    if (entry->bindings[0] && !entry->bindings[1]) {
        add_key_hotspot(box, column, columns, entry->bindings[0]);
        return;
    }
    for (const struct binding *const *binding = entry->bindings;
         *binding && strchr(entry->caps.text, ' '); binding++) {
        if ((*binding)->keysym) {
            int width = (int)text_count_characters(key_cap_of((*binding)->keysym).text);
            add_key_hotspot(box, column, width, *binding);
            column += width + 1;
        }
    }
}

void panel_hints(struct ui *ui) {
    const int spacing = 2;
    struct entry entries[16];
    size_t count = 0;
    int columns = -spacing;
    if (ui->model->view->offers_touch && hud_has_controls(ui->model)) {
        entries[count++] = entry_of_hint(&(struct hint){"for buttons", .cap = "tap"});
        columns = entry_columns(entries);
    }
    for (const struct hint *hint = choose_hints(ui); hint->text; hint++) {
        entries[count] = entry_of_hint(hint);
        const struct binding *first = entries[count].bindings[0];
        if (first && (first->flags & BINDING_PAGED) && !ui->is_small) {
            continue;
        }
        int wider = columns + spacing + entry_columns(&entries[count]);
        if (count > 0 && wider > ui_columns_left(ui, SIDE_LEFT)) {
            break;
        }
        if (entries[count].caps.text[0]) {
            columns = wider;
            count++;
        }
    }
    struct box box;
    if (count == 0 || !ui_bottom_bar(ui, columns, ui->line, &box)) {
        return;
    }
    ui_note_hints(ui, box.area.width + 2 * ui->padding, ui->line + 2 * ui->padding);
    int column = 0;
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        if (!ui->model->task.label) {
            add_hotspots(&box, column, entry_columns(entry), entry);
        } else if (entry->bindings[0] == binding_named("back")) {
            ui_add_button(ui, box_cells(&box, column, entry_columns(entry)), COMMAND_CANCEL, 0);
        }
        column = box_key_cap(&box, column, entry->caps.text) + 1;
        column = box_text(&box, column, COLOR_DIM, "%s", entry->text) + spacing;
    }
}

enum {
    CAP_COLUMNS = 10,
    TEXT_COLUMNS = 22,
    HELP_COLUMNS = CAP_COLUMNS + 2 + TEXT_COLUMNS,
    MAX_HELP_COLUMNS = 3,
};

static void put_help(struct box box, int index, int rows, const struct entry *entry) {
    int start = index / rows * (HELP_COLUMNS + 1);
    int column = start + MAX_OF(CAP_COLUMNS - (int)text_count_characters(entry->caps.text), 0);
    int max_columns = MIN_OF(start + HELP_COLUMNS, box_columns(&box)) - column;
    box.y += index % rows * (box.ui->line + box.ui->gap / 2);
    add_hotspots(&box, column, MIN_OF(entry_columns(entry) + 1, max_columns), entry);
    column = box_key_cap(&box, column, entry->caps.text) + 2;
    box_text_within(&box, column, start + HELP_COLUMNS - column, COLOR_TEXT, entry->text);
}

/* In order: the keys that leave the HUD or the freeze, this screen's own keys, and the rest. */
int help_list_bindings(const struct ui *ui, const struct binding **listed) {
    const unsigned special = BINDING_FROZEN | BINDING_CONSOLE | BINDING_PAGED;
    unsigned met = (ui->model->frozen ? BINDING_FROZEN : 0) |
                   (ui->model->view->mode == MODE_CONSOLE ? BINDING_CONSOLE : 0) |
                   (ui->is_small ? BINDING_PAGED : 0);
    int count = 0;
    for (int group = 0; group < 3; group++) {
        for (const struct binding *binding = bindings; binding < bindings + binding_count;
             binding++) {
            unsigned needs = binding->flags & special;
            int own_group = binding->flags & BINDING_ON_BAR ? 0 : needs ? 1 : 2;
            if (own_group == group && (!needs || (needs & met))) {
                listed[count++] = binding;
            }
        }
    }
    return count;
}

static int list_entries(const struct ui *ui, struct entry *entries) {
    const struct binding *listed[BINDINGS_MAX_ACTIONS + BINDINGS_MAX_SCRIPTS];
    int available = help_list_bindings(ui, listed);
    int count = 0;
    for (int i = 0; i < available; i++) {
        if (listed[i]->help) {
            entries[count].text = listed[i]->help;
            binding_list_row(listed[i], entries[count].bindings);
            entries[count].caps = binding_caps(entries[count].bindings);
            count += entries[count].caps.text[0] != '\0';
        }
    }
    return count;
}

void panel_help(struct ui *ui) {
    if (ui->is_touched) {
        panel_menu(ui);
        return;
    }
    struct entry entries[BINDINGS_MAX_ACTIONS + BINDINGS_MAX_SCRIPTS];
    int row_height = ui->line + ui->gap / 2;
    int max_rows = MAX_OF(ui_lines_left(ui, SIDE_LEFT) * ui->line / row_height - 1, 1);
    int total = list_entries(ui, entries);
    int max_across = (ui_columns_left(ui, SIDE_LEFT) + (ui->is_small ? 1 : 4)) / (HELP_COLUMNS + 1);
    int across = CLAMP(max_across, 1, total > 2 * max_rows ? MAX_HELP_COLUMNS : 2);
    int on_a_part = across * max_rows;
    int first = ui_choose_part(ui, (total + on_a_part - 1) / on_a_part) * on_a_part;
    int count = MIN_OF(total - first, on_a_part);
    int rows = MAX_OF((count + across - 1) / across, 1);
    struct box box;
    if (!ui_centered_panel(ui, across * (HELP_COLUMNS + 1) - 1, (1 + rows) * row_height, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "keys");
    if (first + count < total) {
        box_text_right(&box, box_columns(&box), COLOR_DIM, "%s shows %d more",
                       binding_cap("next-page").text, total - first - count);
    }
    box.y += ui->line + ui->gap;
    for (int i = 0; i < count; i++) {
        put_help(box, i, rows, &entries[first + i]);
    }
}
