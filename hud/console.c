/* The console's screen. */
#include "hud/buttons.h"
#include "hud/panels.h"
#include "stacks/call_stack.h"

enum {
    MAX_COLUMNS = 132,
    FRAME_COLUMNS = 7,
    KIND_COLUMNS = 8,
    COUNT_COLUMNS = 7,
    MIN_COLUMNS_FOR_FRAMES = 80,
    MAX_ROWS = 128,
    MAX_SHOWN_SITES = 12,
};

static const color kind_colors[MESSAGE_KIND_COUNT] = {
    [MESSAGE_DRIVER] = COLOR_BLUE,  [MESSAGE_ERROR] = COLOR_RED,    [MESSAGE_SHADER] = COLOR_VIOLET,
    [MESSAGE_RESOURCE] = COLOR_DIM, [MESSAGE_MARKER] = COLOR_GREEN, [MESSAGE_ADVICE] = COLOR_AMBER,
};

struct console_scroll console_view_scroll(const struct console_view *view,
                                          const struct message_list *list) {
    struct console_scroll scroll = {0};
    ARRAY_FOR_EACH (message, &list->all) {
        scroll.count += console_view_shows(view, message);
        if (!view->last_serial || message->serial <= view->last_serial || !scroll.last) {
            scroll.last = scroll.count;
        }
    }
    return scroll;
}

static void put_header(struct box *box, const struct console_view *view,
                       const struct message_list *list) {
    size_t counts[MESSAGE_KIND_COUNT] = {0};
    ARRAY_FOR_EACH (message, &list->all) {
        counts[message->kind]++;
    }
    int column = box_text(box, 0, COLOR_BLUE, "console") + 2;
    column =
        box_choice(box, column, "clear", false, (struct command){COMMAND_CONSOLE, CONSOLE_CLEAR}) +
        1;
    column = box_choice(box, column, "clear each frame", view->clears_each_frame,
                        (struct command){COMMAND_CONSOLE, CONSOLE_EACH_FRAME, SWITCH_TOGGLE}) +
             1;
    column = box_choice(box, column, view->is_stopped ? "stopped" : "stop", view->is_stopped,
                        (struct command){COMMAND_CONSOLE, CONSOLE_STOP, SWITCH_TOGGLE});
    char note[80] = "";
    if (list->dropped) {
        text_format(note, sizeof note, "%s dropped", figure_count((double)list->dropped).text);
    } else if (!view->is_stopped) {
        text_format(note, sizeof note, "checking calls slows the app");
    }
    box_note(box, column, note);
    box->y += box->ui->line + box->ui->gap / 2;

    bool has_counts = box_columns(box) >= MIN_COLUMNS_FOR_FRAMES;
    column = 0;
    for (enum message_kind kind = 0; kind < MESSAGE_KIND_COUNT; kind++) {
        char label[32];
        text_format(label, sizeof label, has_counts ? "%s %zu" : "%s", message_kind_names[kind],
                    counts[kind]);
        struct command toggle = {COMMAND_FILTER, (int)kind, SWITCH_TOGGLE, MOVE_TO};
        column = box_choice(box, column, label, !(view->hidden_kinds >> kind & 1), toggle) + 1;
    }
    box->y += box->ui->line + box->ui->gap;
}

/* One button steps through the kinds, since a small surface has no room for one of each. */
static struct buttons list_buttons(const struct console_view *view) {
    unsigned shown = ~view->hidden_kinds & ((1U << MESSAGE_KIND_COUNT) - 1);
    const char *kinds = !view->hidden_kinds              ? "all kinds"
                        : __builtin_popcount(shown) == 1 ? message_kind_names[__builtin_ctz(shown)]
                                                         : "some kinds";
    struct buttons buttons = {0};
    buttons_add_action(&buttons, kinds, "filter")->is_lit = view->hidden_kinds;
    buttons_add_action(&buttons, "clear", "clear");
    buttons_add_action(&buttons, "clear each frame", "each-frame")->is_lit =
        view->clears_each_frame;
    buttons_add_action(&buttons, view->is_stopped ? "stopped" : "stop", "stop")->is_lit =
        view->is_stopped;
    return buttons;
}

static int text_column(int columns) {
    return (columns >= MIN_COLUMNS_FOR_FRAMES ? FRAME_COLUMNS + 1 : 0) + KIND_COLUMNS +
           COUNT_COLUMNS + 1;
}

static bool is_selected(const struct hud_model *model, const struct message *message) {
    return model->view->console.selected_serial == message->serial;
}

static void describe_whole_stack(const struct call_stack *stack, struct text *text) {
    const struct call_site *main_site = call_stack_main_site(stack);
    size_t shown = MIN_OF(stack->count, MAX_SHOWN_SITES);
    for (const struct call_site *site = stack->sites; site < stack->sites + shown; site++) {
        text_append(text, "%s %s\n", site == stack->sites ? "in" : "from",
                    call_site_describe(site).text);
        if (site == main_site && site->symbol.source) {
            text_append(text, "    %s\n", site->symbol.source);
        }
    }
    if (shown < stack->count) {
        text_append(text, "and %zu more\n", stack->count - shown);
    }
    const char *problem = symbols_problem(code_address_module(main_site->address));
    if (problem) {
        text_append(text, "%s\n", problem);
    }
}

/* The lines under a message. The caller frees them. */
static struct text describe_stack(const struct hud_model *model, const struct message *message) {
    struct text text = {0};
    struct call_stack stack;
    call_stack_resolve(&stack, message->stack);
    if (stack.count && is_selected(model, message)) {
        describe_whole_stack(&stack, &text);
    } else if (stack.count) {
        text_append(&text, "in %s", call_site_describe(call_stack_main_site(&stack)).text);
    }
    return text;
}

struct row {
    const struct message *message;
    size_t number; /* among those that pass the filter, from 1 */
    int lines;
    int spare_lines; /* of those, to make it tall enough for a finger */
};

/* Returns how many of the `lines` are left. */
static int put_lines(struct box *box, color text_color, const char *rest, int lines) {
    int start = text_column(box_columns(box));
    for (; *rest && lines > 0; lines--) {
        char text[UI_LINE_SIZE];
        rest = ui_break_line(rest, box_columns(box) - start, text);
        bool is_cut = lines == 1 && *rest;
        box_text(box, start, is_cut ? COLOR_DIM : text_color, "%s",
                 is_cut ? "… 'console save' gives the rest" : text);
        box_next_line(box);
    }
    return lines;
}

static void make_selectable(struct box *box, const struct row *row, struct rect area) {
    bool was_selected = is_selected(box->ui->model, row->message);
    if (was_selected) {
        draw_list_rounded_rect(box->ui->list, area, box->ui->gap / 2, COLOR_WELL);
    }
    struct command toggle = {COMMAND_CONSOLE, CONSOLE_SELECT,
                             .number = was_selected ? 0 : row->number};
    ui_add_hotspot(box->ui, (struct hotspot){area, HOTSPOT_COMMAND, .command = toggle});
}

static void put_message(struct box *box, const struct row *row) {
    const struct message *message = row->message;
    struct rect area = {box->area.x, box->y, box->area.width, row->lines * box->ui->line};
    make_selectable(box, row, area);
    if (box->ui->is_touched) {
        draw_list_rect(box->ui->list, (struct rect){area.x, area.y, area.width, 1}, COLOR_WELL);
        box->y += row->spare_lines * box->ui->line / 2;
    }
    int start = text_column(box_columns(box));
    int kind_start = start - KIND_COLUMNS - COUNT_COLUMNS - 1;
    if (kind_start > 0) {
        box_text_right(box, FRAME_COLUMNS, COLOR_DIM, "%s",
                       figure_brief((double)message->last_frame).text);
    }
    box_text(box, kind_start, kind_colors[message->kind], "%s", message_kind_names[message->kind]);
    if (message->count > 1) {
        box_text_right(box, start - 1, COLOR_TEXT, "×%s",
                       figure_brief((double)message->count).text);
    }
    int lines = put_lines(box, message->kind == MESSAGE_RESOURCE ? COLOR_DIM : COLOR_TEXT,
                          message->text, row->lines);
    struct text stack = describe_stack(box->ui->model, message);
    put_lines(box, COLOR_BLUE, text_string(&stack), lines);
    text_finish(&stack);
    box->y = area.y + area.height;
}

struct rows {
    struct row items[MAX_ROWS];
    size_t count;
    int lines_left;
    int least_lines; /* of a row */
    int most_lines;  /* of the first, which a page can show in parts */
};

/* The first message is cut if it is too tall. A later one must fit whole. */
static bool add_row(struct rows *rows, struct row row) {
    row.spare_lines = MAX_OF(rows->least_lines - row.lines, 0);
    row.lines += row.spare_lines;
    if (rows->count == 0) {
        row.lines = MIN_OF(row.lines, rows->most_lines);
    } else if (rows->count == MAX_ROWS || row.lines > rows->lines_left) {
        return false;
    }
    rows->items[rows->count++] = row;
    rows->lines_left -= row.lines;
    return true;
}

static int count_lines(const struct hud_model *model, const struct message *message, int columns) {
    struct text stack = describe_stack(model, message);
    int lines =
        ui_count_lines(message->text, columns) + ui_count_lines(text_string(&stack), columns);
    text_finish(&stack);
    return MAX_OF(lines, 1);
}

/* From the bottom up. */
static void choose_rows(struct rows *rows, const struct hud_model *model,
                        struct console_scroll scroll, int columns) {
    size_t number = scroll.count;
    for (size_t i = model->messages->all.count; i-- > 0;) {
        const struct message *message = &model->messages->all.items[i];
        if (console_view_shows(&model->view->console, message) && number-- <= scroll.last &&
            !add_row(rows,
                     (struct row){message, number + 1, count_lines(model, message, columns)})) {
            return;
        }
    }
}

/* Its number among those that pass the filter, or 0. */
static size_t find_selected(const struct console_view *view, const struct message_list *list) {
    size_t number = 0;
    ARRAY_FOR_EACH (message, &list->all) {
        number += console_view_shows(view, message);
        if (message->serial == view->selected_serial) {
            return console_view_shows(view, message) ? number : 0;
        }
    }
    return 0;
}

void panel_console(struct ui *ui) {
    const int max_paged_lines = 200;
    const struct hud_model *model = ui->model;
    const struct console_view *view = &model->view->console;
    struct console_scroll scroll = console_view_scroll(view, model->messages);
    int columns = MIN_OF(ui_columns_left(ui, SIDE_LEFT), MAX_COLUMNS);
    struct buttons buttons = list_buttons(view);
    int header_height = ui->is_touched
                            ? buttons_height(ui, &buttons, columns * ui->column) + ui->gap
                            : 2 * ui->line + ui->gap * 3 / 2;
    int max_lines = (ui_height_left(ui, SIDE_LEFT) - header_height) / ui->line;
    const struct rows no_rows = {.lines_left = max_lines,
                                 .least_lines = (ui->row + ui->line - 1) / ui->line,
                                 .most_lines = ui->is_small ? max_paged_lines : max_lines};
    struct rows rows = no_rows;
    if (max_lines < rows.least_lines || columns < 2 * text_column(columns)) {
        ui->left_out++;
        return;
    }
    choose_rows(&rows, model, scroll, columns - text_column(columns));
    /* Newer messages, or its own stack, may have pushed the selected one off the top. */
    size_t selected = find_selected(view, model->messages);
    if (view->keeps_selected && selected && selected + rows.count <= scroll.last) {
        scroll.last = selected;
        rows = no_rows;
        choose_rows(&rows, model, scroll, columns - text_column(columns));
    }
    int lines = MAX_OF(max_lines - rows.lines_left, view->last_serial ? max_lines : 1);
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, columns, header_height + lines * ui->line, &box)) {
        return;
    }
    if (ui->is_touched) {
        box_buttons(&box, &buttons);
        box.y += ui->gap;
    } else {
        put_header(&box, view, model->messages);
    }
    struct rect list = {box.area.x, box.y, box.area.width, lines * ui->line};
    ui_scroll_bar(ui, list, scroll.last - rows.count, rows.count, scroll.count);
    if (rows.count == 0) {
        box_text(&box, 0, COLOR_DIM, "No messages.");
    }
    while (rows.count-- > 0) {
        put_message(&box, &rows.items[rows.count]);
    }
}
