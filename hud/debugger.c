/* The panels of the frozen frame. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 36,
    LABEL_COLUMNS = 8,
    MOST_EVENT_LINES = 9,
};

static color target_color(size_t target) {
    static const color colors[] = {COLOR_BLUE, COLOR_VIOLET, COLOR_GREEN, COLOR_RED, COLOR_DIM};
    return colors[target % COUNT_OF(colors)];
}

void panel_frozen_status(struct ui *ui) {
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct frame_summary *summary = frozen->summary;
    char place[80] = "no draws";
    char verdict[64] = "exact";
    if (frozen->selected) {
        text_format(place, sizeof place, "%s of %s", figure_count((double)frozen->selected).text,
                    figure_count((double)summary->draws.count).text);
    }
    if (summary->differing_pixels) {
        text_format(verdict, sizeof verdict, "differs in %s pixels",
                    figure_count((double)summary->differing_pixels).text);
    }
    int verdict_columns = MAX_OF((int)text_count_characters(verdict), 6);
    struct box box;
    if (!ui_top_bar(ui, 32 + verdict_columns, 2 * ui->line, &box)) {
        return;
    }
    int column = box_cell(&box, 0, 12, "frozen frame", COLOR_BLUE,
                          figure_count((double)summary->number).text);
    column = box_cell(&box, column, 16, "draw", COLOR_AMBER, place);
    box_cell(&box, column, verdict_columns, "replay",
             summary->differing_pixels ? COLOR_RED : COLOR_GREEN, verdict);
}

/* A pixel at a time, so that the cost does not grow with the draws. Colours stand for targets. */
void panel_scrubber(struct ui *ui) {
    const struct hud_frozen *frozen = ui->model->frozen;
    size_t count = frozen->summary->draws.count;
    struct box box;
    if (!count || !ui_bottom_bar(ui, ui_columns_left(ui, SIDE_LEFT), ui->line * 2 / 3, &box)) {
        return;
    }
    struct rect track = box.area;
    ui_add_hotspot(ui, (struct hotspot){{track.x, track.y - ui->padding / 2, track.width,
                                         track.height + ui->padding},
                                        .first_draw = 1,
                                        .draw_count = count});
    size_t width = (size_t)track.width;
    bool has_room_for_ticks = width / count >= 4;
    for (size_t x = 0; x < width; x++) {
        size_t number = x * count / width + 1;
        if (has_room_for_ticks && (x + 1) * count / width + 1 != number) {
            continue;
        }
        color ink = target_color(frame_summary_draw(frozen->summary, number)->target);
        draw_list_rect(ui->list, (struct rect){track.x + (int)x, track.y, 1, track.height},
                       number <= frozen->selected ? ink : color_faded(ink, 0x38));
    }
    int overhang = ui->padding / 2;
    int thumb_width = MAX_OF((int)(width / count), overhang);
    int left = MIN_OF((int)((frozen->selected - 1) * width / count), track.width - thumb_width);
    struct rect thumb = {track.x + left, track.y - overhang, thumb_width,
                         track.height + 2 * overhang};
    draw_list_rounded_rect(ui->list, thumb, overhang / 2, COLOR_AMBER);
}

void panel_draw_details(struct ui *ui) {
    const struct draw_details *details = ui->model->frozen->details;
    int lines = MIN_OF((int)details->count, ui_lines_left(ui, SIDE_LEFT));
    struct box box;
    if (lines <= 0 || !ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, lines * ui->line, &box)) {
        return;
    }
    for (int i = 0; i < lines; i++) {
        box_text(&box, 0, COLOR_DIM, "%s", details->lines[i].label);
        box_text(&box, LABEL_COLUMNS, COLOR_TEXT, "%s", details->lines[i].value);
        box_next_line(&box);
    }
}

static void put_event(struct box *box, const struct frame_event *event, size_t selected) {
    const int number_columns = 6;
    const int triangle_columns = 8;
    struct rect row = box_cells(box, 0, box_columns(box));
    bool is_selected = event->draw_number == selected;
    if (is_selected) {
        draw_list_rect(box->ui->list, row, color_faded(COLOR_AMBER, 0x38));
    }
    if (event->draw_number) {
        ui_add_hotspot(box->ui, (struct hotspot){row, NULL, event->draw_number, 1});
    }
    row.width = box->ui->column / 3;
    draw_list_rect(box->ui->list, row, target_color(event->target));
    color ink = event->draw_number ? COLOR_TEXT : COLOR_DIM;
    const char *name = event->draw_number && event->group[0] ? event->group : event->call;
    box_text_within(box, number_columns + 1,
                    box_columns(box) - number_columns - triangle_columns - 1,
                    is_selected ? COLOR_AMBER : ink, name);
    if (event->draw_number) {
        box_text_right(box, number_columns, COLOR_DIM, "%zu", event->draw_number);
        box_text_right(
            box, box_columns(box), COLOR_DIM, "%s",
            figure_count(event->triangles < 0 ? UNKNOWN : (double)event->triangles).text);
    }
    box_next_line(box);
}

void panel_events(struct ui *ui) {
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct frame_summary *summary = frozen->summary;
    int room = MIN_OF(ui_lines_left(ui, SIDE_LEFT) - 1, MOST_EVENT_LINES);
    size_t lines = MIN_OF(summary->events.count, (size_t)MAX_OF(room, 0));
    struct box box;
    if (!frozen->selected || !lines ||
        !ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, (int)(1 + lines) * ui->line, &box)) {
        return;
    }
    box_text(&box, 2, COLOR_DIM, "draw");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "triangles");
    box_next_line(&box);
    size_t middle = summary->draws.items[frozen->selected - 1];
    size_t first = MIN_OF(middle - MIN_OF(middle, lines / 2), summary->events.count - lines);
    for (size_t i = first; i < first + lines; i++) {
        put_event(&box, &summary->events.items[i], frozen->selected);
    }
}

void panel_progress(struct ui *ui) {
    double progress = ui->model->frozen->progress;
    struct box box;
    if (!ui_centered_panel(ui, PANEL_COLUMNS, 2 * ui->line, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_TEXT, "timing every draw");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%.0f%%", progress * 100);
    struct rect bar = {box.area.x, box.y + ui->line * 3 / 2, box.area.width, ui->line / 2};
    draw_list_rect(ui->list, bar, COLOR_RULE);
    bar.width = number_round(bar.width * progress);
    draw_list_rect(ui->list, bar, COLOR_BLUE);
}
