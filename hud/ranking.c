/* The profile: state buckets, costliest first, each with its costliest draws. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 76,
    HEADER_LINES = 5,
    DRAWS_IN_CLOSED_BUCKET = 2,
    DRAWS_IN_OPEN_BUCKET = 8,
    TIME_END = 9,
    SHARE_END = 16,
    BAR_COLUMN = 17,
    BAR_COLUMNS = 14,
    NAME_COLUMN = BAR_COLUMN + BAR_COLUMNS + 1,
};

static const color unit_colors[UNIT_COUNT] = {COLOR_BLUE, COLOR_RED, COLOR_GREEN, COLOR_VIOLET};

/* The rows are walked twice: without a box to count them, and then to draw those in sight. */
struct rows {
    const struct profile *profile;
    size_t cursor_rank; /* SIZE_MAX for none */
    struct box *box;
    size_t count;
    size_t cursor_row;
    size_t first_shown;
    size_t shown;
};

static bool begin_row(struct rows *rows) {
    size_t row = rows->count++;
    if (!rows->box || row < rows->first_shown || row >= rows->first_shown + rows->shown) {
        return false;
    }
    box_next_line(rows->box);
    return true;
}

/* The length is the measured time. The colours share it out by the estimates. */
static void put_bar(const struct rows *rows, double ms, const double *units) {
    struct draw_list *list = rows->box->ui->list;
    struct rect bar = box_cells(rows->box, BAR_COLUMN, BAR_COLUMNS);
    double longest_ms = rows->profile->buckets.items[0].ms;
    bar.y += bar.height / 5;
    bar.height -= bar.height / 5 * 2;
    bar.width = longest_ms > 0 ? number_ceil(bar.width * ms / longest_ms) : 0;
    draw_list_rect(list, bar, color_faded(COLOR_DIM, 0x80));
    double sum_ms = 0;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        sum_ms += number_known(units[unit]) ? units[unit] : 0;
    }
    double before_ms = 0;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        if (units[unit] > 0) {
            int left = number_round(bar.width * before_ms / MAX_OF(sum_ms, ms));
            before_ms += units[unit];
            int right = number_round(bar.width * before_ms / MAX_OF(sum_ms, ms));
            draw_list_rect(list, (struct rect){bar.x + left, bar.y, right - left, bar.height},
                           unit_colors[unit]);
        }
    }
}

static void put_bucket(const struct rows *rows, const struct profile_bucket *bucket) {
    struct box *box = rows->box;
    double total_ms = rows->profile->draws_ms;
    draw_list_rect(box->ui->list, box_cells(box, 0, box_columns(box)), COLOR_WELL);
    box_text_right(box, TIME_END, COLOR_TEXT, "%s", figure_ms(bucket->ms).text);
    if (total_ms > 0) {
        box_text_right(box, SHARE_END, COLOR_TEXT, "%.0f%%", bucket->ms / total_ms * 100);
    }
    put_bar(rows, bucket->ms, bucket->units);
    int end = box_text_right(box, box_columns(box), COLOR_DIM, "%zu draw%s", bucket->draw_count,
                             bucket->draw_count == 1 ? " " : "s") -
              1;
    int column = box_text_within(box, NAME_COLUMN, end - NAME_COLUMN, COLOR_TEXT,
                                 bucket->group[0] ? bucket->group : bucket->program);
    char target[FRAME_NAME_SIZE + 8];
    box_text_within(box, column, end - column, COLOR_DIM,
                    text_format(target, sizeof target, " → %s", bucket->target));
}

static void put_draw(const struct rows *rows, size_t rank) {
    struct box *box = rows->box;
    size_t number = rows->profile->ranking[rank];
    const struct profile_draw *draw = &rows->profile->draws[number - 1];
    bool is_selected = rank == rows->cursor_rank;
    if (is_selected) {
        draw_list_rect(box->ui->list, box_cells(box, 0, box_columns(box)),
                       color_faded(COLOR_AMBER, 0x38));
    }
    if (box->ui->model->frozen) {
        ui_add_button(box->ui, box_cells(box, 0, box_columns(box)), COMMAND_DRAW, number);
    }
    color ink = is_selected ? COLOR_AMBER : COLOR_DIM;
    box_text_right(box, TIME_END, ink, "%s", figure_ms(draw->ms).text);
    if (draw->ms > 0) {
        box_text_right(box, SHARE_END, COLOR_DIM, "±%.0f%%", draw->noise_ms / draw->ms * 100);
    }
    put_bar(rows, draw->ms, draw->units);
    char name[FRAME_NAME_SIZE + 32];
    box_text_within(box, NAME_COLUMN + 2, box_columns(box) - NAME_COLUMN - 11, ink,
                    text_format(name, sizeof name, "draw %zu  %s", number, draw->group));
    if (draw->bound != UNIT_NONE) {
        box_text_right(box, box_columns(box), unit_colors[draw->bound], "%s",
                       unit_names[draw->bound]);
    }
}

static void walk_bucket(struct rows *rows, const struct profile_bucket *bucket) {
    bool is_open = rows->cursor_rank - bucket->first_rank < bucket->draw_count;
    if (begin_row(rows)) {
        put_bucket(rows, bucket);
    }
    if (is_open && begin_row(rows)) {
        box_text(rows->box, 2, COLOR_DIM, "%s · %s · %s", bucket->program, bucket->raster,
                 bucket->textures[0] ? bucket->textures : "no textures");
    }
    size_t count =
        MIN_OF(bucket->draw_count, is_open ? DRAWS_IN_OPEN_BUCKET : DRAWS_IN_CLOSED_BUCKET);
    size_t cursor = is_open ? rows->cursor_rank - bucket->first_rank : 0;
    size_t skipped = MIN_OF(cursor - MIN_OF(cursor, count / 2), bucket->draw_count - count);
    size_t first = bucket->first_rank + skipped;
    for (size_t rank = first; rank < first + count; rank++) {
        rows->cursor_row = rank == rows->cursor_rank ? rows->count : rows->cursor_row;
        if (begin_row(rows)) {
            put_draw(rows, rank);
        }
    }
    if (is_open && count < bucket->draw_count && begin_row(rows)) {
        box_text(rows->box, NAME_COLUMN + 2, COLOR_DIM, "and %zu more", bucket->draw_count - count);
    }
}

static void walk(struct rows *rows) {
    rows->count = 0;
    ARRAY_FOR_EACH (bucket, &rows->profile->buckets) {
        walk_bucket(rows, bucket);
    }
}

static void put_timer(struct box *box, const struct timer_calibration *timer) {
    char evidence[64] = "no timer queries here";
    if (number_known(timer->query_ms)) {
        text_format(evidence, sizeof evidence, "queries read %.0f%% of the clock",
                    timer->query_ms / timer->finish_ms * 100);
    }
    box_text_right(box, box_columns(box), COLOR_DIM, "timer: %s (%s)",
                   timer->kind == TIMER_QUERY ? "query" : "finish", evidence);
}

static void put_header(struct box *box, const struct profile *profile) {
    box_text(box, 0, COLOR_BLUE, "frame %s", figure_count((double)profile->frame).text);
    put_timer(box, &profile->timer);
    box_next_line(box);
    box_text_right(box, box_columns(box), COLOR_DIM, "it adds about %s to each draw",
                   figure_ms(profile->timer.floor_ms).text);
    box_next_line(box);
    int column = box_cell(box, 0, 11, "whole frame", COLOR_TEXT, figure_ms(profile->frame_ms).text);
    column =
        box_cell(box, column, 12, "sum of draws", COLOR_TEXT, figure_ms(profile->draws_ms).text);
    column =
        box_cell(box, column, 13, "clears, blits", COLOR_TEXT, figure_ms(profile->others_ms).text);
    box_text(box, column, COLOR_DIM, "units, estimated");
    box_next_line(box);
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        column = box_text(box, column, unit_colors[unit], "%s ", unit_names[unit]);
    }
    box_next_line(box);
}

void panel_ranking(struct ui *ui) {
    const struct hud_model *model = ui->model;
    struct rows rows = {model->profile, SIZE_MAX};
    if (model->profile_cursor) {
        rows.cursor_rank = profile_rank_of(model->profile, model->profile_cursor);
    }
    walk(&rows);
    rows.shown = MIN_OF(rows.count, (size_t)MAX_OF(ui_lines_left(ui, SIDE_LEFT) - HEADER_LINES, 0));
    rows.first_shown = rows.cursor_row - MIN_OF(rows.cursor_row, rows.shown / 2);
    rows.first_shown = MIN_OF(rows.first_shown, rows.count - rows.shown);
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, (HEADER_LINES + (int)rows.shown) * ui->line,
                       &box)) {
        return;
    }
    put_header(&box, model->profile);
    ui_scroll_bar(
        ui, (struct rect){box.area.x, box.y + ui->line, box.area.width, (int)rows.shown * ui->line},
        rows.first_shown, rows.shown, rows.count);
    rows.box = &box;
    walk(&rows);
}
