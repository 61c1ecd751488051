/* A timeline of the running frame's GPU time. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 50,
    MAX_ROWS = 16,
    TIME_COLUMNS = 9,
};

/* Where not all fit, the longest are shown. */
static bool is_among_longest(const struct gpu_scopes *scopes, size_t index, size_t count) {
    size_t longer = 0;
    for (size_t i = 0; i < scopes->count; i++) {
        double lead_ms = scopes->items[i].ms - scopes->items[index].ms;
        longer += lead_ms > 0 || (lead_ms == 0 && i < index);
    }
    return longer < count;
}

static void put_scope(struct box *box, const struct gpu_scope *scope, double frame_ms) {
    int name_columns = box_columns(box) * 2 / 5;
    struct rect lane = box_bar(box, name_columns, box_columns(box) - name_columns - TIME_COLUMNS);
    double pixels_in_a_ms = frame_ms > 0 ? (lane.width - 1) / frame_ms : 0;
    struct rect bar = {lane.x + number_floor(scope->start_ms * pixels_in_a_ms), lane.y,
                       1 + number_floor(scope->ms * pixels_in_a_ms), lane.height};
    box_text_within(box, scope->depth, name_columns - scope->depth - 1, COLOR_TEXT, scope->name);
    draw_list_rect(box->ui->list, lane, COLOR_WELL);
    draw_list_rect(box->ui->list, bar, panel_series_color(1 + (size_t)scope->depth));
    box_text_right(box, box_columns(box), COLOR_TEXT, "%s", figure_ms(scope->ms).text);
    box_next_line(box);
}

void panel_scopes(struct ui *ui) {
    const int fixed_lines = 2;
    const struct gpu_scopes *scopes = ui->model->scopes;
    struct room room = ui_find_room(ui, SIDE_RIGHT, PANEL_COLUMNS, 34, fixed_lines + 3);
    size_t rows = MIN_OF((size_t)CLAMP(room.lines - fixed_lines - 1, 1, MAX_ROWS), scopes->count);
    struct box box;
    if (!ui_panel_in(ui, room, (fixed_lines + (int)rows) * ui->line + ui->gap, &box)) {
        return;
    }
    int column = box_text(&box, 0, COLOR_BLUE, "scopes");
    if (scopes->method == GPU_UNTIMED) {
        box.y += ui->line + ui->gap;
        box_text(&box, 0, COLOR_DIM, "n/a: no frame is timed yet");
        return;
    }
    column = box_text(&box, column + 1, COLOR_DIM, scopes->are_groups ? "by group" : "by target");
    box_note(&box, column,
             scopes->is_upper_bound             ? "upper bounds"
             : scopes->method == GPU_BY_QUERIES ? "GPU timestamps"
                                                : "estimated");
    box.y += ui->line + ui->gap;
    for (size_t i = 0; i < scopes->count; i++) {
        if (is_among_longest(scopes, i, rows)) {
            put_scope(&box, &scopes->items[i], scopes->frame_ms);
        }
    }
    char label[48] = "whole frame";
    if (scopes->count + scopes->left_out > rows) {
        text_format_more(label, sizeof label, ", %zu unlisted",
                         scopes->count + scopes->left_out - rows);
    }
    box_pair(&box, 0, box_columns(&box), COLOR_DIM, label, figure_ms(scopes->frame_ms).text);
}
