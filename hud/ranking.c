/* The profile: state buckets, costliest first, each with its costliest events. */
#include "hud/panels.h"

#include <assert.h>
#include <string.h>

enum {
    EVENTS_IN_CLOSED_BUCKET = 2,
    EVENTS_IN_OPEN_BUCKET = 8,
    LINES_FOR_HEADER = 18,
    TIME_END = 8,
    SHARE_END = 14,
    BAR_COLUMN = 15,
};

/* The rows are walked twice: without a box to count them, and then to draw the visible ones. */
struct rows {
    const struct profile *profile;
    size_t cursor_rank; /* SIZE_MAX for none */
    struct box *box;
    size_t count;
    size_t cursor_row;
    size_t first_shown;
    size_t shown;
    struct rect area; /* of those that show */
    struct rect row;  /* the current one */
    bool is_touched;
};

static bool begin_row(struct rows *rows) {
    size_t row = rows->count++;
    if (!rows->box || row < rows->first_shown || row >= rows->first_shown + rows->shown) {
        return false;
    }
    rows->box->y = rows->area.y + (int)(row - rows->first_shown) * rows->box->ui->row;
    rows->row = box_begin_row(rows->box);
    return true;
}

/* With no room for the bars, the names take their place. */
static int name_column(const struct box *box) {
    return box_is_narrow(box) ? BAR_COLUMN
                              : BAR_COLUMN + CLAMP((box_columns(box) - 36) / 3, 3, 14) + 1;
}

/* The bar's length is the measured time, divided among the units by their estimates. */
static void put_bar(const struct rows *rows, const struct profile_cost *cost,
                    const struct profile_event *event) {
    struct ui *ui = rows->box->ui;
    struct rect bar = box_bar(rows->box, BAR_COLUMN, name_column(rows->box) - BAR_COLUMN - 1);
    double share = cost->ms / rows->profile->buckets.items[0].cost.ms;
    double left_ms = units_sum(cost->units);
    double whole_ms = MAX_OF(left_ms, cost->ms);
    ui_fill_bar(ui, bar, share,
                event->kind == FRAME_EVENT_DRAW ? color_faded(COLOR_DIM, 0x80)
                                                : panel_total_color(profile_bound_of(event)));
    for (size_t unit = UNIT_COUNT; unit-- > 0;) {
        if (cost->units[unit] > 0) {
            ui_fill_bar(ui, bar, share * left_ms / whole_ms, panel_unit_color(unit));
            left_ms -= cost->units[unit];
        }
    }
}

/* NULL where the bucket's draws differ. */
static const char *name_of(const struct profile_bucket *bucket, enum label_kind kind) {
    const struct profile_label *label = bucket->labels[kind];
    if (!label) {
        return NULL;
    }
    return kind == LABEL_GROUP                         ? label->innermost
           : kind == LABEL_TEXTURES && !label->name[0] ? "no textures"
                                                       : label->name;
}

static const char *title_of(const struct profile *profile, const struct profile_bucket *bucket,
                            const struct profile_event *first) {
    static const enum label_kind best_first[] = {LABEL_GROUP, LABEL_PROGRAM, LABEL_TEXTURES,
                                                 LABEL_RASTER};
    if ((profile->criteria >> LABEL_FUNCTION & 1) && name_of(bucket, LABEL_FUNCTION)) {
        return name_of(bucket, LABEL_FUNCTION);
    }
    for (size_t i = 0; i < COUNT_OF(best_first); i++) {
        const char *name = name_of(bucket, best_first[i]);
        if (name && name[0]) {
            return name;
        }
    }
    return first->kind == FRAME_EVENT_DRAW ? "mixed" : first->call;
}

static void put_bucket(const struct rows *rows, const struct profile_bucket *bucket) {
    struct box *box = rows->box;
    struct rect row = rows->row;
    draw_list_rect(box->ui->list, row, COLOR_WELL);
    if (box->ui->model->frozen) {
        ui_add_button(box->ui, row, COMMAND_BUCKET,
                      (size_t)(bucket - rows->profile->buckets.items) + 1);
    }
    box_text_right(box, TIME_END, COLOR_TEXT, "%s", figure_ms(bucket->cost.ms).text);
    box_text_right(
        box, SHARE_END, COLOR_TEXT, "%s",
        figure_percent(bucket->cost.ms / (rows->profile->sum.ms + rows->profile->others_ms)).text);
    const struct profile_event *first = profile_first_of(rows->profile, bucket);
    put_bar(rows, &bucket->cost, first);
    const char *plural = first->kind == FRAME_EVENT_DISPATCH ? "es" : "s";
    int end = box_text_right(box, box_columns(box), COLOR_DIM, "%zu %s%s", bucket->count,
                             profile_kind_name(first), bucket->count == 1 ? " " : plural) -
              1;
    int column = name_column(box);
    column = box_text_within(box, column, end - column, COLOR_TEXT,
                             title_of(rows->profile, bucket, first));
    if (name_of(bucket, LABEL_TARGET)) {
        char target[FRAME_NAME_SIZE + 8];
        box_text_within(box, column, end - column, COLOR_DIM,
                        text_format(target, sizeof target, " → %s", name_of(bucket, LABEL_TARGET)));
    }
}

static void put_state(struct box *box, const struct profile_bucket *bucket) {
    static const enum label_kind kinds[] = {LABEL_PROGRAM, LABEL_RASTER, LABEL_TEXTURES};
    char text[UI_LINE_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = name_of(bucket, kinds[i]);
        text_format_more(text, sizeof text, "%s%s", i ? " · " : "", name ? name : "mixed");
    }
    box_text(box, 2, COLOR_DIM, "%s", text);
}

/* Returns the column at which the text before it must end. */
static int put_bound(struct box *box, const struct profile_event *event) {
    enum total bound = profile_bound_of(event);
    int end = box_columns(box);
    if (bound != TOTAL_COUNT) {
        end = box_text_right(box, end, panel_total_color(bound), "%s", total_names[bound]) - 1;
    } else if (event->flat_refusal) {
        const char *why = variant_refusals[event->flat_refusal].brief;
        end = box_text_right(box, end, COLOR_DIM, "%s", why) - 1;
    }
    if (event->alone_ms > 0) {
        end =
            box_text_right(box, end, COLOR_AMBER, "%s alone", figure_ms(event->alone_ms).text) - 1;
    }
    return end;
}

static void name_event(const struct profile_event *event, size_t number, char *name, size_t size) {
    if (event->kind == FRAME_EVENT_DRAW) {
        text_format(name, size, "draw %zu", number);
    } else if (event->draws_before > 0) {
        text_format(name, size, "%s after draw %zu", profile_kind_name(event), event->draws_before);
    } else {
        text_format(name, size, "%s at the start", profile_kind_name(event));
    }
    const char *group = event->labels[LABEL_GROUP]->innermost;
    text_format_more(name, size, "%s%s", group[0] ? "  " : "", group);
    if (!event->has_label && event->labels[LABEL_FUNCTION]) {
        text_format_more(name, size, "%s%s", group[0] ? " · " : "  ",
                         event->labels[LABEL_FUNCTION]->name);
    }
}

static void put_event(const struct rows *rows, size_t rank) {
    const double max_noise = 9.99;
    struct box *box = rows->box;
    size_t number = rows->profile->ranking[rank];
    const struct profile_event *event = profile_entry(rows->profile, number);
    bool is_selected = rank == rows->cursor_rank;
    bool is_draw = event->kind == FRAME_EVENT_DRAW;
    if (is_selected) {
        draw_list_rect(box->ui->list, rows->row, color_faded(COLOR_AMBER, 0x38));
    }
    if (box->ui->model->frozen) {
        ui_add_button(box->ui, rows->row, is_draw ? COMMAND_DRAW : COMMAND_RANK,
                      is_draw ? number : rank + 1);
    }
    color text_color = is_selected ? COLOR_AMBER : COLOR_DIM;
    box_text_right(box, TIME_END, text_color, "%s", figure_ms(event->cost.ms).text);
    if (event->noise_ms / event->cost.ms < max_noise) {
        box_text_right(box, SHARE_END, COLOR_DIM, "±%s",
                       figure_percent(event->noise_ms / event->cost.ms).text);
    }
    put_bar(rows, &event->cost, event);
    int end = put_bound(box, event);
    char name[UI_LINE_SIZE];
    name_event(event, number, name, sizeof name);
    int column = name_column(box) + (box_is_narrow(box) ? 0 : 2);
    if (box_is_narrow(box) && strstr(name, "  ")) {
        *strstr(name, "  ") = '\0';
    }
    box_text_within(box, column, end - column, text_color, name);
}

static void walk_bucket(struct rows *rows, const struct profile_bucket *bucket) {
    bool is_open = rows->cursor_rank - bucket->first_rank < bucket->count;
    bool has_state = is_open && bucket->cost.draw_count > 0;
    if (begin_row(rows)) {
        /* A row for a finger has room for two lines. */
        bool holds_state = has_state && rows->is_touched;
        rows->box->y -= holds_state ? rows->box->ui->line / 2 : 0;
        put_bucket(rows, bucket);
        box_next_line(rows->box);
        if (holds_state) {
            put_state(rows->box, bucket);
        }
    }
    if (has_state && !rows->is_touched && begin_row(rows)) {
        put_state(rows->box, bucket);
    }
    size_t count = MIN_OF(bucket->count, is_open ? EVENTS_IN_OPEN_BUCKET : EVENTS_IN_CLOSED_BUCKET);
    size_t cursor = is_open ? rows->cursor_rank - bucket->first_rank : 0;
    size_t skipped = MIN_OF(cursor - MIN_OF(cursor, count / 2), bucket->count - count);
    size_t first = bucket->first_rank + skipped;
    for (size_t rank = first; rank < first + count; rank++) {
        rows->cursor_row = rank == rows->cursor_rank ? rows->count : rows->cursor_row;
        if (begin_row(rows)) {
            put_event(rows, rank);
        }
    }
    if (is_open && count < bucket->count && begin_row(rows)) {
        box_text(rows->box, name_column(rows->box) + 2, COLOR_DIM, "and %zu more",
                 bucket->count - count);
    }
}

static void walk(struct rows *rows) {
    rows->count = 0;
    ARRAY_FOR_EACH (bucket, &rows->profile->buckets) {
        walk_bucket(rows, bucket);
    }
}

void panel_ranking(struct ui *ui) {
    assert(ui->model->profile);
    const struct hud_model *model = ui->model;
    struct rows rows = {model->profile, SIZE_MAX, .is_touched = ui->is_touched};
    if (model->profile_cursor) {
        rows.cursor_rank = profile_rank_of(model->profile, model->profile_cursor);
    }
    walk(&rows);
    /* Where it would crowd out the rows, the header is on a page of its own. */
    bool has_header =
        !ui->is_small || (!ui->is_touched && ui_lines_left(ui, SIDE_LEFT) >= LINES_FOR_HEADER);
    int above = has_header ? profile_header_height(ui) : 0;
    rows.shown =
        MIN_OF(rows.count, (size_t)MAX_OF((ui_height_left(ui, SIDE_LEFT) - above) / ui->row, 0));
    rows.first_shown = rows.cursor_row - MIN_OF(rows.cursor_row, rows.shown / 2);
    rows.first_shown = MIN_OF(rows.first_shown, rows.count - rows.shown);
    int height = (int)rows.shown * ui->row;
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, ui_columns_left(ui, SIDE_LEFT), above + height, &box)) {
        return;
    }
    if (has_header) {
        box_profile_header(&box);
    }
    rows.area = (struct rect){box.area.x, box.y, box.area.width, height};
    ui_scroll_bar(ui, rows.area, rows.first_shown, rows.shown, rows.count);
    rows.box = &box;
    walk(&rows);
}
