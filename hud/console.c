/* The console's screen. */
#include "hud/panels.h"

enum {
    MAX_COLUMNS = 132,
    FRAME_COLUMNS = 7,
    KIND_COLUMNS = 8,
    COUNT_COLUMNS = 7,
    MIN_COLUMNS_FOR_FRAMES = 80,
    MAX_ROWS = 128,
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

static int text_column(int columns) {
    return (columns >= MIN_COLUMNS_FOR_FRAMES ? FRAME_COLUMNS + 1 : 0) + KIND_COLUMNS +
           COUNT_COLUMNS + 1;
}

static void put_message(struct box *box, const struct message *message, int lines) {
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
    const char *rest = message->text;
    for (int line = 1; line <= lines; line++) {
        char text[UI_LINE_SIZE];
        rest = ui_break_line(rest, box_columns(box) - start, text);
        bool is_cut = line == lines && *rest;
        box_text(box, start, is_cut || message->kind == MESSAGE_RESOURCE ? COLOR_DIM : COLOR_TEXT,
                 "%s", is_cut ? "… 'console save' gives the rest" : text);
        box_next_line(box);
    }
}

struct rows {
    const struct message *messages[MAX_ROWS];
    int lines[MAX_ROWS];
    size_t count;
    int lines_left;
};

/* The first message is cut if it is taller than the panel. A later one must fit whole. */
static bool add_row(struct rows *rows, const struct message *message, int columns) {
    int lines = MAX_OF(ui_count_lines(message->text, columns), 1);
    lines = rows->count ? lines : MIN_OF(lines, rows->lines_left);
    if (rows->count == MAX_ROWS || lines > rows->lines_left) {
        return false;
    }
    rows->messages[rows->count] = message;
    rows->lines[rows->count++] = lines;
    rows->lines_left -= lines;
    return true;
}

/* From the bottom up. */
static void choose_rows(struct rows *rows, const struct hud_model *model,
                        struct console_scroll scroll, int columns) {
    size_t number = scroll.count;
    for (size_t i = model->messages->all.count; i-- > 0;) {
        const struct message *message = &model->messages->all.items[i];
        if (console_view_shows(&model->view->console, message) && number-- <= scroll.last &&
            !add_row(rows, message, columns)) {
            return;
        }
    }
}

void panel_console(struct ui *ui) {
    const int header_lines = 3;
    const struct hud_model *model = ui->model;
    const struct console_view *view = &model->view->console;
    struct console_scroll scroll = console_view_scroll(view, model->messages);
    int columns = MIN_OF(ui_columns_left(ui, SIDE_LEFT), MAX_COLUMNS);
    int max_lines = ui_lines_left(ui, SIDE_LEFT) - header_lines;
    struct rows rows = {.lines_left = max_lines};
    if (max_lines < 1 || columns < 2 * text_column(columns)) {
        ui->left_out++;
        return;
    }
    choose_rows(&rows, model, scroll, columns - text_column(columns));
    int lines = view->last_serial ? max_lines : MAX_OF(max_lines - rows.lines_left, 1);
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, columns, (2 + lines) * ui->line + ui->gap * 3 / 2, &box)) {
        return;
    }
    put_header(&box, view, model->messages);
    struct rect list = {box.area.x, box.y, box.area.width, lines * ui->line};
    ui_scroll_bar(ui, list, scroll.last - rows.count, rows.count, scroll.count);
    if (rows.count == 0) {
        box_text(&box, 0, COLOR_DIM, "No messages.");
    }
    while (rows.count-- > 0) {
        put_message(&box, rows.messages[rows.count], rows.lines[rows.count]);
    }
}
