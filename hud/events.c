/* The list of draws, clears, blits and dispatches, under their targets and debug groups. */
#include "hud/panels.h"

#include <assert.h>
#include <string.h>

enum {
    NUMBER_COLUMNS = 6,
    NAME_COLUMN = NUMBER_COLUMNS + 1,
    TRIANGLE_COLUMNS = 8,
};

struct headings {
    bool of_target;
    bool of_group;
};

/* The first visible event always has its headings. */
static struct headings headings_above(const struct frame_event *event, bool is_first) {
    bool has_new_target = is_first || event->target != event[-1].target;
    bool has_new_group = has_new_target || strcmp(event->groups, event[-1].groups) != 0;
    return (struct headings){has_new_target, has_new_group && event->groups[0]};
}

static int count_lines(const struct frame_event *first, const struct frame_event *end) {
    int lines = 0;
    for (const struct frame_event *event = first; event < end; event++) {
        struct headings headings = headings_above(event, event == first);
        lines += 1 + headings.of_target + headings.of_group;
    }
    return lines;
}

static bool has_room(const struct box *box) {
    return box->y + box->ui->line <= box->area.y + box->area.height;
}

static void end_row(struct box *box, struct rect edge, const struct frame_event *event) {
    edge.width = box->ui->column / 3;
    draw_list_rect(box->ui->list, edge, panel_target_color(event->target));
    box_next_line(box);
}

static void put_headings(struct box *box, const struct frame_summary *summary,
                         const struct frame_event *event, struct headings headings) {
    const struct frame_target *target = &summary->targets.items[event->target];
    if (headings.of_target && has_room(box)) {
        draw_list_rect(box->ui->list, box_cells(box, 0, box_columns(box)), COLOR_WELL);
        int end = box_text_right(box, box_columns(box), COLOR_DIM, "%d×%d", target->width,
                                 target->height);
        box_text_within(box, 1, end - 2, panel_target_color(event->target), target->name);
        end_row(box, box_cells(box, 0, 1), event);
    }
    if (headings.of_group && has_room(box)) {
        box_text(box, 2, COLOR_VIOLET, "%s", event->groups);
        end_row(box, box_cells(box, 0, 1), event);
    }
}

/* A draw goes by its name alone. Of the other events, the call says more. */
static void put_name(struct box *box, const struct frame_event *event, color text_color) {
    int column = NAME_COLUMN + (event->groups[0] && !box->ui->is_touched);
    int end = box_columns(box) - (event->draw_number ? TRIANGLE_COLUMNS : 0);
    struct call_site_text name = frame_event_name(event);
    if (!event->draw_number || !name.text[0]) {
        column = box_text_within(box, column, end - column, text_color, event->call);
        column =
            name.text[0] ? box_text_within(box, column, end - column, text_color, " in ") : end;
    }
    box_text_within(box, column, end - column, text_color, name.text);
}

static void put_event(struct box *box, struct rect row, const struct frame_event *event,
                      size_t selected) {
    bool is_selected = event->draw_number == selected;
    if (is_selected) {
        draw_list_rect(box->ui->list, row, color_faded(COLOR_AMBER, 0x38));
    }
    color text_color = is_selected ? COLOR_AMBER : event->draw_number ? COLOR_TEXT : COLOR_DIM;
    put_name(box, event, text_color);
    if (event->draw_number) {
        ui_add_button(box->ui, row, COMMAND_DRAW, event->draw_number);
        box_text_right(box, NUMBER_COLUMNS, COLOR_DIM, "%zu", event->draw_number);
        box_text_right(
            box, box_columns(box), COLOR_DIM, "%s",
            figure_count(event->triangles < 0 ? UNKNOWN : (double)event->triangles).text);
    }
    end_row(box, row, event);
}

/* A row for a finger has two lines, and the second takes the place of the headings. */
static void put_tall_event(struct box *box, const struct frame_event *event) {
    struct ui *ui = box->ui;
    const struct hud_frozen *frozen = ui->model->frozen;
    struct rect row = box_begin_row(box);
    box->y -= ui->line / 2;
    put_event(box, row, event, frozen->selected);
    box_text(box, NAME_COLUMN, COLOR_DIM, "%s",
             event->groups[0] ? event->groups : frozen->summary->targets.items[event->target].name);
    draw_list_rect(ui->list, (struct rect){row.x, row.y + row.height - 1, row.width, 1},
                   COLOR_WELL);
    box_end_row(box, row);
}

static void put_tall_events(struct ui *ui) {
    const struct frame_summary *summary = ui->model->frozen->summary;
    size_t count = summary->events.count;
    size_t shown = MIN_OF((size_t)MAX_OF(ui_height_left(ui, SIDE_LEFT) / ui->row, 0), count);
    size_t selected =
        (size_t)(frame_summary_draw(summary, ui->model->frozen->selected) - summary->events.items);
    size_t first = MIN_OF(selected - MIN_OF(selected, (shown - 1) / 2), count - shown);
    struct box box;
    if (shown > 0 &&
        ui_side_panel(ui, SIDE_LEFT, ui_columns_left(ui, SIDE_LEFT), (int)shown * ui->row, &box)) {
        for (size_t i = first; i < first + shown; i++) {
            put_tall_event(&box, &summary->events.items[i]);
        }
        ui_scroll_bar(ui, box.area, first, shown, count);
    }
}

void panel_events(struct ui *ui) {
    assert(ui->model->frozen);
    if (ui->is_touched && ui->model->frozen->selected) {
        put_tall_events(ui);
        return;
    }
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct frame_summary *summary = frozen->summary;
    int lines = ui_lines_left(ui, SIDE_LEFT);
    struct box box;
    if (!frozen->selected || lines < 3 ||
        !ui_side_panel(ui, SIDE_LEFT, ui_columns_left(ui, SIDE_LEFT), lines * ui->line, &box)) {
        return;
    }
    /* Centres the selected draw. Near the end of the list, earlier events fill the spare lines. */
    const struct frame_event *selected = frame_summary_draw(summary, frozen->selected);
    const struct frame_event *last = summary->events.items + summary->events.count;
    const struct frame_event *end = selected + 1;
    const struct frame_event *first = selected;
    while (end < last && count_lines(selected, end + 1) <= (lines + 1) / 2 + 1) {
        end++;
    }
    while (first > summary->events.items && count_lines(first - 1, end) <= lines) {
        first--;
    }
    const struct frame_event *event = first;
    for (; event < last && has_room(&box); event++) {
        put_headings(&box, summary, event, headings_above(event, event == first));
        if (has_room(&box)) {
            put_event(&box, box_begin_row(&box), event, frozen->selected);
        }
    }
    ui_scroll_bar(ui, box.area, (size_t)(first - summary->events.items), (size_t)(event - first),
                  summary->events.count);
}
