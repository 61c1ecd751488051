#include "hud/widgets.h"

enum {
    MIN_COLUMNS = 12,
    NARROW_BELOW_COLUMNS = 44,
    SMALL_BELOW_LINES = 35,
    TINY_BELOW_LINES = 24,
};

struct ui ui_begin(struct draw_list *list, hotspot_list *hotspots, const struct hud_model *model,
                   struct sheet *sheet) {
    hotspots->count = 0;
    const struct font_metrics *font = &list->atlas->metrics[FONT_NORMAL];
    int gap = font->advance * 2 / 3;
    int line = font->line_height + font->line_height / 10;
    int lines = MIN_OF(list->width, list->height) / line;
    int finger = lines < TINY_BELOW_LINES ? line * 12 / 5 : line * 3 - 1;
    bool is_touched = model->view->uses_touch && hud_has_controls(model);
    return (struct ui){
        .list = list,
        .hotspots = hotspots,
        .model = model,
        .column = font->advance,
        .line = line,
        .padding = lines < TINY_BELOW_LINES ? gap + 1 : font->advance,
        .gap = gap,
        .finger = finger,
        .row = is_touched ? finger : line,
        .is_small = lines < SMALL_BELOW_LINES,
        .is_touched = is_touched,
        .sheet = sheet,
        .free = {gap, gap, list->width - 2 * gap, list->height - 2 * gap},
        /* A frozen frame's picture takes what the panels leave, on its own side. */
        .corner = model->frozen ? CORNER_TOP_LEFT : (enum corner)model->style->position,
    };
}

bool ui_is_tiny(const struct ui *ui) {
    return ui->list->height < TINY_BELOW_LINES * ui->line;
}

static bool is_on_sheet(const struct ui *ui) {
    return ui->sheet->window.width > 0;
}

void ui_add_hotspot(struct ui *ui, struct hotspot spot) {
    if (draw_list_clips(ui->list, spot.area.y, spot.area.height)) {
        return;
    }
    struct hotspot *slot = ARRAY_PUSH(ui->hotspots);
    if (slot) {
        *slot = spot;
    }
    struct hud_pointer pointer = ui->model->pointer;
    if (pointer.is_here && !ui->is_touched && spot.kind < HOTSPOT_INSPECTOR &&
        rect_holds(spot.area, pointer.x, pointer.y)) {
        draw_list_rounded_rect(ui->list, spot.area, ui->gap / 2, COLOR_RULE);
    }
}

void ui_add_button(struct ui *ui, struct rect area, enum command_id id, uint64_t number) {
    ui_add_hotspot(ui, (struct hotspot){area, HOTSPOT_COMMAND,
                                        .command = {id, .movement = MOVE_TO, .number = number}});
}

struct ui ui_take_column(struct ui *ui, int columns) {
    struct ui column = *ui;
    column.free.width = MIN_OF(columns * ui->column + 2 * ui->padding, ui->free.width);
    ui->free.x += column.free.width + ui->gap;
    ui->free.width -= column.free.width + ui->gap;
    return column;
}

void ui_scroll_bar(struct ui *ui, struct rect beside, size_t first, size_t shown, size_t count) {
    if (count > shown) {
        int height = MAX_OF((int)(beside.height * shown / count), ui->gap);
        int offset =
            (int)((beside.height - height) * MIN_OF(first, count - shown) / (count - shown));
        struct rect thumb = {beside.x + beside.width + ui->padding / 3, beside.y + offset,
                             ui->column / 3, height};
        draw_list_rect(ui->list, thumb, color_faded(COLOR_DIM, 0x80));
    }
}

static int columns_in(const struct ui *ui, int width) {
    return (width - 2 * ui->padding) / ui->column;
}

static struct rect room_on_side(const struct ui *ui, enum side side) {
    side = is_on_sheet(ui) ? SIDE_LEFT : side;
    int other_width = ui->stacks[!side].width;
    struct rect room = ui->free;
    room.width -= other_width ? other_width + ui->gap : 0;
    room.y += ui->stacks[side].height;
    room.height -= ui->stacks[side].height;
    return room;
}

int ui_columns_left(const struct ui *ui, enum side side) {
    return columns_in(ui, room_on_side(ui, side).width);
}

int ui_height_left(const struct ui *ui, enum side side) {
    return room_on_side(ui, side).height - 2 * ui->padding;
}

int ui_lines_left(const struct ui *ui, enum side side) {
    return ui_height_left(ui, side) / ui->line;
}

/* The outer size of a panel at the top left of `room`; empty if it does not fit. */
static struct rect fit(const struct ui *ui, struct rect room, int columns, int height) {
    int fitting = MIN_OF(columns, columns_in(ui, room.width));
    struct rect outer = {room.x, room.y, fitting * ui->column + 2 * ui->padding,
                         height + 2 * ui->padding};
    bool fits =
        fitting >= MIN_OF(columns, MIN_COLUMNS) && (outer.height <= room.height || is_on_sheet(ui));
    return fits ? outer : (struct rect){0};
}

static struct rect mirror(const struct ui *ui, struct rect outer) {
    if (ui->corner == CORNER_TOP_RIGHT || ui->corner == CORNER_BOTTOM_RIGHT) {
        outer.x = ui->list->width - outer.x - outer.width;
    }
    if (ui->corner == CORNER_BOTTOM_LEFT || ui->corner == CORNER_BOTTOM_RIGHT) {
        outer.y = ui->list->height - outer.y - outer.height;
    }
    return outer;
}

static bool open_panel(struct ui *ui, struct rect outer, struct box *box) {
    if (rect_is_empty(outer)) {
        return false;
    }
    struct rect shown = is_on_sheet(ui) ? sheet_place(ui, &outer) : outer;
    int above = shown.y - outer.y;
    shown = mirror(ui, shown);
    ui->list->clip = (struct rect){0};
    draw_list_add_region(ui->list, shown);
    draw_list_rounded_rect(ui->list, shown, ui->gap,
                           color_faded(COLOR_PANEL, number_round(ui->model->style->opacity * 255)));
    if (shown.height < outer.height) {
        ui->list->clip = (struct rect){0, shown.y + ui->padding, ui->list->width,
                                       shown.height - 2 * ui->padding};
    }
    struct rect inner = {shown.x + ui->padding, shown.y - above + ui->padding,
                         outer.width - 2 * ui->padding, outer.height - 2 * ui->padding};
    *box = (struct box){ui, inner, inner.y};
    return true;
}

bool ui_top_bar(struct ui *ui, int columns, int height, struct box *box) {
    struct rect outer = fit(ui, ui->free, columns, height);
    int taken = outer.height ? outer.height + ui->gap : 0;
    ui->free.y += taken;
    ui->free.height -= taken;
    return open_panel(ui, outer, box);
}

bool ui_bottom_bar(struct ui *ui, int columns, int height, struct box *box) {
    struct rect outer = fit(ui, ui->free, columns, height);
    outer.y += ui->free.height - outer.height;
    ui->free.height -= outer.height ? outer.height + ui->gap : 0;
    return open_panel(ui, outer, box);
}

struct rect ui_take_bottom(struct ui *ui, int width, int height) {
    if (height > ui->free.height || width < ui->finger) {
        return (struct rect){0};
    }
    ui->free.height -= height + ui->gap;
    return mirror(ui,
                  (struct rect){ui->free.x, ui->free.y + ui->free.height + ui->gap, width, height});
}

void ui_note_hints(struct ui *ui, int width, int height) {
    int taken = width + ui->gap;
    ui->beside_hints = (struct rect){ui->free.x + taken, ui->free.y + ui->free.height + ui->gap,
                                     ui->free.width - taken, height};
}

bool ui_side_panel(struct ui *ui, enum side side, int columns, int height, struct box *box) {
    side = is_on_sheet(ui) ? SIDE_LEFT : side;
    struct rect outer = fit(ui, room_on_side(ui, side), columns, height);
    if (side == SIDE_RIGHT) {
        outer.x += ui->free.width - outer.width;
    }
    ui->stacks[side].width = MAX_OF(ui->stacks[side].width, outer.width);
    ui->stacks[side].height += outer.height ? outer.height + ui->gap : 0;
    return open_panel(ui, outer, box);
}

struct room ui_find_room(const struct ui *ui, enum side preferred, int columns, int min_columns,
                         int min_lines) {
    struct room best = {preferred};
    for (int attempt = 0; attempt < 2; attempt++) {
        enum side side = attempt ? !preferred : preferred;
        struct room room = {side, MIN_OF(ui_columns_left(ui, side), columns),
                            ui_lines_left(ui, side)};
        /* A panel's gaps come to up to a line. */
        if (room.lines > min_lines && room.columns >= MAX_OF(min_columns, best.columns + 1)) {
            best = room;
        }
    }
    return best;
}

bool ui_panel_in(struct ui *ui, struct room room, int height, struct box *box) {
    bool is_open = room.columns > 0 && ui_side_panel(ui, room.side, room.columns, height, box);
    ui->left_out += !is_open;
    return is_open;
}

bool ui_centered_panel(struct ui *ui, int columns, int height, struct box *box) {
    struct rect outer = fit(ui, ui->free, columns, height);
    outer.x += (ui->free.width - outer.width) / 2;
    outer.y += (ui->free.height - outer.height) / 2;
    return open_panel(ui, outer, box);
}

struct rect ui_open_area(const struct ui *ui) {
    int left = ui->stacks[SIDE_LEFT].width ? ui->stacks[SIDE_LEFT].width + ui->gap : 0;
    int top = ui->stacks[SIDE_RIGHT].height;
    return (struct rect){ui->free.x + left, ui->free.y + top, ui->free.width - left,
                         ui->free.height - top};
}

int box_columns(const struct box *box) {
    return box->area.width / box->ui->column;
}

bool box_is_narrow(const struct box *box) {
    return box->ui->is_small && box_columns(box) < NARROW_BELOW_COLUMNS;
}

struct rect box_cells(const struct box *box, int column, int columns) {
    const struct ui *ui = box->ui;
    return (struct rect){box->area.x + column * ui->column, box->y, columns * ui->column, ui->line};
}

void box_next_line(struct box *box) {
    box->y += box->ui->line;
}

int box_text_within(struct box *box, int column, int max_columns, color text_color,
                    const char *text) {
    const struct ui *ui = box->ui;
    int spare = ui->line - ui->list->atlas->metrics[FONT_NORMAL].line_height;
    int end = draw_list_text(ui->list, FONT_NORMAL, box_cells(box, column, 0).x, box->y + spare / 2,
                             text_color, text, MIN_OF(max_columns, box_columns(box) - column));
    return (end - box->area.x) / ui->column;
}

int box_text(struct box *box, int column, color text_color, const char *format, ...) {
    char text[UI_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    return box_text_within(box, column, UI_LINE_SIZE, text_color, text);
}

int box_text_right(struct box *box, int end_column, color text_color, const char *format, ...) {
    char text[UI_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    int column = MAX_OF(end_column - (int)text_count_characters(text), 0);
    box_text_within(box, column, UI_LINE_SIZE, text_color, text);
    return column;
}

void box_note(struct box *box, int after_column, const char *text) {
    if (after_column + (int)text_count_characters(text) < box_columns(box)) {
        box_text_right(box, box_columns(box), COLOR_DIM, "%s", text);
    }
}

void box_pair(struct box *box, int column, int columns, color text_color, const char *label,
              const char *value) {
    int start = box_text_right(box, column + columns, COLOR_TEXT, "%s", value);
    box_text_within(box, column, start - column - 1, text_color, label);
}

int box_key_cap(struct box *box, int column, const char *cap) {
    struct rect face = box_cells(box, column, (int)text_count_characters(cap));
    face.x -= box->ui->column / 2;
    face.width += box->ui->column;
    face.height -= MAX_OF(box->ui->line / 12, 1);
    draw_list_rounded_rect(box->ui->list, face, box->ui->gap / 2, COLOR_RULE);
    return box_text(box, column, COLOR_TEXT, "%s", cap);
}

struct rect box_begin_row(struct box *box) {
    struct rect row = {box->area.x, box->y, box_columns(box) * box->ui->column, box->ui->row};
    box->y += (row.height - box->ui->line) / 2;
    return row;
}

void box_end_row(struct box *box, struct rect row) {
    box->y = row.y + row.height;
}

int box_choice(struct box *box, int column, const char *text, bool is_chosen,
               struct command command) {
    int columns = (int)text_count_characters(text);
    if (column + columns > box_columns(box)) {
        return column;
    }
    struct rect face = box_cells(box, column, columns + 1);
    face.x -= box->ui->column / 2;
    if (is_chosen) {
        draw_list_rounded_rect(box->ui->list, face, box->ui->gap / 2,
                               color_faded(COLOR_BLUE, 0x48));
    }
    ui_add_hotspot(box->ui, (struct hotspot){face, HOTSPOT_COMMAND, .command = command});
    return box_text(box, column, is_chosen ? COLOR_TEXT : COLOR_DIM, "%s", text) + 1;
}

struct rect box_bar(const struct box *box, int column, int columns) {
    struct rect bar = box_cells(box, column, MAX_OF(columns, 0));
    bar.y += bar.height / 5;
    bar.height -= bar.height / 5 * 2;
    /* At the edge of a part, it goes with the text of its line. */
    int text_height = box->ui->list->atlas->metrics[FONT_NORMAL].line_height;
    bar.height = draw_list_clips(box->ui->list, box->y, text_height) ? 0 : bar.height;
    return bar;
}

void ui_fill_bar(struct ui *ui, struct rect bar, double share, color text_color) {
    if (share > 0) {
        bar.width = number_ceil(bar.width * MIN_OF(share, 1));
        draw_list_rect(ui->list, bar, text_color);
    }
}

int box_cell(struct box *box, int column, int columns, const char *label, color text_color,
             const char *value) {
    struct box below = *box;
    box_next_line(&below);
    box_text_within(box, column, columns, COLOR_DIM, label);
    box_text_within(&below, column, columns, text_color, value);
    return column + columns + 2;
}

const char *ui_break_line(const char *text, int columns, char line[UI_LINE_SIZE]) {
    const char *end = text;
    const char *last_space = NULL;
    for (int column = 0; *end && *end != '\n' && column < columns && end - text < UI_LINE_SIZE - 8;
         column++) {
        text_next_character(&end);
        last_space = *end == ' ' ? end : last_space;
    }
    end = *end && *end != '\n' && last_space ? last_space : end;
    text_format(line, UI_LINE_SIZE, "%.*s", (int)(end - text), text);
    return end + (*end == ' ' || *end == '\n');
}

int ui_count_lines(const char *text, int columns) {
    char line[UI_LINE_SIZE];
    int lines = 0;
    for (; *text; lines++) {
        text = ui_break_line(text, MAX_OF(columns, 1), line);
    }
    return lines;
}

void box_paragraph(struct box *box, color text_color, const char *text) {
    char line[UI_LINE_SIZE];
    while (*text) {
        text = ui_break_line(text, MAX_OF(box_columns(box), 1), line);
        box_text(box, 0, text_color, "%s", line);
        box_next_line(box);
    }
}

void ui_side_paragraph(struct ui *ui, color text_color, const char *text) {
    int columns = MAX_OF(ui_columns_left(ui, SIDE_LEFT), 1);
    struct box box;
    if (ui_side_panel(ui, SIDE_LEFT, columns, ui_count_lines(text, columns) * ui->line, &box)) {
        box_paragraph(&box, text_color, text);
    }
}

void ui_paragraph(struct ui *ui, color text_color, const char *text) {
    const int max_columns = 80;
    int columns = MIN_OF((int)text_count_characters(text), columns_in(ui, ui->free.width));
    columns = CLAMP(columns, 1, max_columns);
    struct box box;
    if (ui_bottom_bar(ui, columns, ui_count_lines(text, columns) * ui->line, &box)) {
        box_paragraph(&box, text_color, text);
    }
}
