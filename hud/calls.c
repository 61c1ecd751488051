/* Each GL function's count and time in a frame. */
#include "hud/buttons.h"
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 50,
    MAX_ROWS = 14,
    TIME_COLUMNS = 10,
};

static void put_headings(struct box *box) {
    static const enum call_order orders[] = {CALLS_BY_NAME, CALLS_BY_COUNT, CALLS_BY_TIME};
    const int columns[] = {0, box_columns(box) - TIME_COLUMNS - 5, box_columns(box) - 4};
    struct buttons headings = {0};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct button *heading =
            buttons_add(&headings, choices_name(&call_order_choices, orders[i]),
                        (struct command){COMMAND_SORT, .movement = MOVE_TO, .number = orders[i]});
        heading->is_lit = box->ui->model->view->call_order == orders[i];
        if (!box->ui->is_touched) {
            box_choice(box, columns[i], heading->label, heading->is_lit, heading->spot.command);
        }
    }
    if (box->ui->is_touched) {
        box_buttons(box, &headings);
    } else {
        box_next_line(box);
    }
}

static void put_row(struct box *box, color text_color, const struct call_row *row) {
    int count_end = box_columns(box) - TIME_COLUMNS;
    struct figure count = figure_count((double)row->calls);
    box_pair(box, 0, count_end, text_color, row->name, count.text);
    box_text_right(box, box_columns(box), COLOR_TEXT, "%s", figure_ms(row->ms).text);
    box_next_line(box);
}

void panel_calls(struct ui *ui) {
    const int head_lines = 1 + (ui->row + ui->line - 1) / ui->line;
    const struct call_table *table = ui->model->calls;
    struct room room = ui_find_room(ui, SIDE_RIGHT, PANEL_COLUMNS, 30, head_lines + 3);
    size_t lines = (size_t)CLAMP(room.lines - head_lines - 1, 1, MAX_ROWS);
    lines = CLAMP(table->rows.count, 1U, lines);
    struct box box;
    if (!ui_panel_in(ui, room, (1 + (int)lines) * ui->line + ui->row + ui->gap, &box)) {
        return;
    }
    box_note(&box, box_text(&box, 0, COLOR_BLUE, "GL calls"), "of a sampled frame");
    box.y += ui->line + ui->gap / 2;
    put_headings(&box);
    box.y += ui->gap / 2;
    size_t listed = table->rows.count > lines ? lines - 1 : table->rows.count;
    char others[32];
    struct call_row rest = {
        text_format(others, sizeof others, "%zu others", table->rows.count - listed)};
    for (size_t i = 0; i < table->rows.count; i++) {
        if (i < listed) {
            put_row(&box, COLOR_TEXT, &table->rows.items[i]);
        } else {
            rest.calls += table->rows.items[i].calls;
            rest.ms += table->rows.items[i].ms;
        }
    }
    if (rest.calls > 0) {
        put_row(&box, COLOR_DIM, &rest);
    } else if (listed == 0) {
        box_text(&box, 0, COLOR_DIM, table->is_known ? "none" : "n/a");
    }
}
