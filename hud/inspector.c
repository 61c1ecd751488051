/* The inspectors' tabs, and the rows of the one that is open. */
#include "hud/buttons.h"
#include "hud/panels.h"

#include <assert.h>
#include <string.h>

enum {
    TAB_LINES = 2,
    MARK_COLUMNS = 2, /* of a tab, after its name */
    TEXT_COLUMN = 4,  /* after a short label, such as a line's number */
};

/* Amber for what the draw has changed, red for warnings, and else 0. */
static color mark_of(const struct hud_frozen *frozen, enum inspector inspector) {
    if (inspector != INSPECTOR_DRAW && frozen->view->inspectors[inspector].change_count > 0) {
        return COLOR_AMBER;
    }
    return inspector == INSPECTOR_WARNINGS && frozen->warning_count > 0 ? COLOR_RED : 0;
}

static void put_tab_buttons(struct box *box) {
    const struct hud_frozen *frozen = box->ui->model->frozen;
    struct buttons tabs = {0};
    for (enum inspector inspector = 0; inspector < INSPECTOR_COUNT; inspector++) {
        struct button *tab = buttons_add(
            &tabs, inspector_names[inspector],
            (struct command){COMMAND_INSPECTOR, .movement = MOVE_TO, .number = inspector});
        tab->is_lit = inspector == frozen->viewer->inspector;
        tab->mark = mark_of(frozen, inspector);
    }
    box_buttons(box, &tabs);
}

static void put_tab(struct box box, enum inspector inspector, int column, int columns) {
    const struct hud_frozen *frozen = box.ui->model->frozen;
    bool is_open = inspector == frozen->viewer->inspector;
    struct rect face = box_cells(&box, column, columns);
    face.width -= box.ui->gap / 2;
    face.height -= 1;
    draw_list_rounded_rect(box.ui->list, face, box.ui->gap / 2,
                           is_open ? color_faded(COLOR_BLUE, 0x48) : COLOR_WELL);
    ui_add_button(box.ui, face, COMMAND_INSPECTOR, inspector);
    box.area.x += box.ui->gap / 2;
    int end = box_text_within(&box, column, columns - 1, is_open ? COLOR_TEXT : COLOR_DIM,
                              inspector_names[inspector]);
    color mark = mark_of(frozen, inspector);
    if (mark) {
        box_text_within(&box, end + (end + 2 < column + columns), 1, mark,
                        mark == COLOR_AMBER ? "●" : "!");
    }
}

static int tab_columns(int inspector) {
    return (int)strlen(inspector_names[inspector]) + MARK_COLUMNS;
}

/* One line of them, which share what their names leave of it. */
static void put_tabs(struct box *box, int first, int end) {
    int spare = box_columns(box);
    for (int tab = first; tab < end; tab++) {
        spare -= tab_columns(tab);
    }
    for (int tab = first, column = 0; tab < end; tab++) {
        int share = spare / (end - tab);
        put_tab(*box, tab, column, tab_columns(tab) + share);
        column += tab_columns(tab) + share;
        spare -= share;
    }
    box_next_line(box);
}

struct layout {
    struct box *box;
    int bottom;
    int label_columns; /* of fields */
};

static bool has_room(const struct layout *layout) {
    return layout->box->y + layout->box->ui->line <= layout->bottom;
}

static void put_wrapped(const struct layout *layout, int column, int indent, color text_color,
                        const char *text) {
    struct box *box = layout->box;
    do {
        char line[UI_LINE_SIZE];
        text = ui_break_line(text, MAX_OF(box_columns(box) - column, 1), line);
        box_text_within(box, column, UI_LINE_SIZE, text_color, line);
        box_next_line(box);
        column += indent;
        indent = 0;
    } while (*text && has_room(layout));
}

static int widest_line(const char *text) {
    int max_columns = 0;
    for (int width = 0; *text;) {
        width = text_next_character(&text) == '\n' ? 0 : width + 1;
        max_columns = MAX_OF(max_columns, width);
    }
    return max_columns;
}

/* A long label, or a value of wide lines, moves the value to the lines below. */
static void put_field(const struct layout *layout, const struct inspector_row *row) {
    struct box *box = layout->box;
    int top = box->y;
    int label_end = box_text(box, 0, COLOR_DIM, "%s", row->label);
    int column = MAX_OF(label_end + 1, layout->label_columns);
    bool is_cramped = column > layout->label_columns || strchr(row->value, '\n');
    if (is_cramped && column + widest_line(row->value) > box_columns(box)) {
        box_next_line(box);
        column = 2;
    }
    if (row->swatch) {
        struct rect swatch = box_cells(box, column, 2);
        swatch.y += 1;
        swatch.height -= 2;
        draw_list_rect(box->ui->list, swatch, row->swatch);
        column += 3;
    }
    if (has_room(layout)) {
        put_wrapped(layout, column, 0, row->is_changed ? COLOR_AMBER : COLOR_TEXT, row->value);
    }
    if (row->is_changed) {
        struct rect mark = {box->area.x - box->ui->padding * 2 / 3, top, box->ui->column / 3,
                            MIN_OF(box->y, layout->bottom) - top};
        draw_list_rect(box->ui->list, mark, COLOR_AMBER);
    }
}

static void put_origin(const struct layout *layout, const struct origin *origin, int column) {
    if (origin && has_room(layout)) {
        box_text(layout->box, column, COLOR_DIM, "in %s", origin_describe(origin).text);
        box_next_line(layout->box);
    }
}

static void put_entry(const struct layout *layout, const struct inspector_row *row, size_t index) {
    struct box *box = layout->box;
    struct rect area = box_cells(box, 0, box_columns(box));
    bool is_selected = row->draw_number && row->draw_number == box->ui->model->frozen->selected;
    color text_color = is_selected ? COLOR_AMBER : row->is_alarming ? COLOR_RED : COLOR_TEXT;
    bool is_brief = row->is_one_line && !is_selected;
    int least_height = row->draw_number ? box->ui->row : 0;
    if (area.y + least_height > layout->bottom) {
        box->y = layout->bottom;
        return;
    }
    if (least_height > box->ui->line) {
        draw_list_rect(box->ui->list, (struct rect){area.x, area.y, area.width, 1}, COLOR_RULE);
        box->y += (least_height - (row->origin && !is_brief ? 2 : 1) * box->ui->line) / 2;
    }
    if (is_brief && row->origin) {
        box_text(box, (int)text_count_characters(row->value), COLOR_DIM, " in %s",
                 origin_name(row->origin).text);
    }
    put_wrapped(layout, 0, 2, text_color, row->value);
    put_origin(layout, is_brief ? NULL : row->origin, 2);
    box->y = MAX_OF(box->y, area.y + least_height);
    area.height = box->y - area.y;
    if (row->draw_number) {
        ui_add_button(box->ui, area, COMMAND_SCROLL, index + 1);
    }
}

static void put_row(const struct layout *layout, const struct inspector_row *row, size_t index) {
    struct box *box = layout->box;
    if (row->kind == INSPECTOR_ROW_HEADING) {
        draw_list_rect(box->ui->list, box_cells(box, 0, box_columns(box)), COLOR_WELL);
        box_text(box, 0, COLOR_BLUE, "%s", row->value);
        box_next_line(box);
    } else if (row->kind == INSPECTOR_ROW_FIELD) {
        put_field(layout, row);
    } else if (row->kind == INSPECTOR_ROW_ENTRY) {
        put_entry(layout, row, index);
    } else if (row->kind == INSPECTOR_ROW_SOURCE) {
        box_text(box, MAX_OF(layout->label_columns, TEXT_COLUMN + 2), COLOR_GREEN, "%s",
                 row->value);
        box_next_line(box);
    } else {
        int label_end = box_text(box, 0, COLOR_DIM, "%s", row->label);
        int column = label_end ? MAX_OF(label_end + 1, TEXT_COLUMN) : 0;
        color plain = row->is_faint ? COLOR_DIM : COLOR_TEXT;
        put_wrapped(layout, column, 2, row->is_alarming ? COLOR_RED : plain, row->value);
        put_origin(layout, row->origin, column + 2);
    }
}

static int measure_labels(const struct inspector_rows *table, int max_columns) {
    int widest = 0;
    ARRAY_FOR_EACH (row, &table->rows) {
        int width =
            row->kind == INSPECTOR_ROW_FIELD ? (int)text_count_characters(row->label) + 2 : 0;
        widest = width <= max_columns ? MAX_OF(widest, width) : widest;
    }
    return widest;
}

static void put_pixel_advice(const struct layout *layout) {
    char text[UI_LINE_SIZE] =
        "On a page with the picture, tap a pixel to list the draws that covered it.";
    if (!layout->box->ui->is_touched) {
        text_format(text, sizeof text, "Click a pixel, or %s, to list the draws that covered it.",
                    binding_advice("pixel", false).text);
    }
    put_wrapped(layout, 0, 0, COLOR_DIM, text);
}

void panel_inspector(struct ui *ui, int lines) {
    assert(ui->model->frozen);
    const struct hud_frozen *frozen = ui->model->frozen;
    enum inspector inspector = frozen->viewer->inspector;
    const struct inspector_rows *table = &frozen->view->inspectors[inspector];
    struct box box;
    if (lines <= (ui->is_touched ? 2 * ui->finger / ui->line + 1 : TAB_LINES + 1) ||
        !ui_side_panel(ui, SIDE_LEFT, ui_columns_left(ui, SIDE_LEFT), lines * ui->line, &box)) {
        return;
    }
    if (ui->is_touched) {
        put_tab_buttons(&box);
    } else {
        put_tabs(&box, 0, INSPECTOR_RASTER);
        put_tabs(&box, INSPECTOR_RASTER, INSPECTOR_COUNT);
    }
    box.y += ui->gap;
    struct layout layout = {&box, box.area.y + box.area.height,
                            measure_labels(table, box_columns(&box) * 2 / 5)};
    struct rect body = {box.area.x, box.y, box.area.width, layout.bottom - box.y};
    if (inspector == INSPECTOR_PIXEL && table->rows.count == 0) {
        put_pixel_advice(&layout);
    }
    /* A list keeps a few rows visible above the selected one. */
    size_t first =
        MIN_OF(frozen->viewer->rows[inspector], table->rows.count - (table->rows.count > 0));
    first -= inspector < INSPECTOR_WARNINGS
                 ? 0
                 : MIN_OF(first, (size_t)(ui->is_touched ? body.height / ui->finger : lines) / 3);
    size_t index = first;
    for (; index < table->rows.count && has_room(&layout); index++) {
        put_row(&layout, &table->rows.items[index], index);
    }
    ui_scroll_bar(ui, body, first, index - first, table->rows.count);
    ui_add_hotspot(ui, (struct hotspot){box.area, HOTSPOT_INSPECTOR});
}
