/* A frozen frame's status bar and scrubber. */
#include "hud/panels.h"
#include "profiler/experiments.h"

#include <assert.h>

enum {
    MIN_ORIGIN_COLUMNS = 24
};

/* The profiler's lists may leave no room for the panel that names the experiments. */
static const char *name_experiments(const struct ui *ui) {
    const struct hud_model *model = ui->model;
    if (!model->experiments || model->view->mode != MODE_PROFILER || ui->is_small) {
        return NULL;
    }
    bool is_single = __builtin_popcount(model->experiments) == 1;
    return is_single ? experiments[__builtin_ctz(model->experiments)].label : "experiments";
}

/* The selected draw's place in the app. It is as wide for every draw, so that the bar holds still.
 */
static void put_origin(struct box *box, int column, const struct origin *origin) {
    const char *source = origin_telling_site(origin)->symbol.source;
    struct rect area = box_cells(box, column, box_columns(box) - column);
    area.height *= 2;
    if (!box->ui->is_touched) {
        ui_add_button(box->ui, area, COMMAND_INSPECTOR, INSPECTOR_STACK);
    }
    if (!source) {
        box_cell(box, column, UI_LINE_SIZE, "issued by", COLOR_TEXT, origin_describe(origin).text);
        return;
    }
    box_text(box, box_text(box, column, COLOR_DIM, "in "), COLOR_TEXT, "%s",
             origin_describe(origin).text);
    box_next_line(box);
    box_text(box, column, COLOR_GREEN, "%s", source);
}

static color color_of_replay(const struct frame_summary *summary) {
    return summary->differing_pixels               ? COLOR_RED
           : caveats_is_partial(&summary->caveats) ? COLOR_AMBER
                                                   : COLOR_GREEN;
}

static void put_status_in_line(struct ui *ui, const char *position, const char *verdict) {
    const struct hud_frozen *frozen = ui->model->frozen;
    struct figure frame = figure_count((double)frozen->summary->number);
    struct box box;
    if (!ui_top_bar(ui, ui_columns_left(ui, SIDE_LEFT), ui->line, &box)) {
        return;
    }
    int column = box_text(&box, 0, COLOR_DIM, frozen->selected ? "draw " : "");
    column = box_text(&box, column, COLOR_AMBER, "%s", position) + 2;
    int end = box_columns(&box);
    if (column + (int)text_count_characters(verdict) > end) {
        verdict = frame_summary_replay(frozen->summary);
    }
    if (column + (int)text_count_characters(verdict) <= end) {
        end = box_text_right(&box, end, color_of_replay(frozen->summary), "%s", verdict);
    }
    if (column + (int)sizeof "frame  replay" + (int)text_count_characters(frame.text) < end) {
        end = box_text_right(&box, end, COLOR_DIM, "  replay ");
        end = box_text_right(&box, end, COLOR_BLUE, "%s", frame.text);
        box_text_right(&box, end, COLOR_DIM, "frame ");
    }
}

void panel_frozen_status(struct ui *ui) {
    assert(ui->model->frozen);
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct frame_summary *summary = frozen->summary;
    char position[80] = "no draws";
    char verdict[64];
    text_format(verdict, sizeof verdict, "%s", frame_summary_replay(summary));
    if (frozen->selected) {
        text_format(position, sizeof position, "%s of %s",
                    figure_count((double)frozen->selected).text,
                    figure_count((double)summary->draws.count).text);
    }
    if (summary->differing_pixels) {
        text_format(verdict, sizeof verdict, "differs in %s pixels",
                    figure_count((double)summary->differing_pixels).text);
    }
    int verdict_columns = MAX_OF((int)text_count_characters(verdict), 6);
    const char *altered_by = name_experiments(ui);
    int altered_columns = altered_by ? 18 : 0;
    int columns = 32 + verdict_columns + altered_columns;
    if (ui->is_small && (ui_is_tiny(ui) || ui_columns_left(ui, SIDE_LEFT) < columns)) {
        put_status_in_line(ui, position, verdict);
        return;
    }
    const struct origin *origin =
        frozen->selected ? frame_summary_draw(summary, frozen->selected)->origin : NULL;
    bool shows_origin = origin && ui_columns_left(ui, SIDE_LEFT) >= columns + MIN_ORIGIN_COLUMNS;
    struct box box;
    if (!ui_top_bar(ui, shows_origin || ui->is_small ? ui_columns_left(ui, SIDE_LEFT) : columns,
                    2 * ui->line, &box)) {
        return;
    }
    int column = box_cell(&box, 0, 12, "frozen frame", COLOR_BLUE,
                          figure_count((double)summary->number).text);
    column = box_cell(&box, column, 16, "draw", COLOR_AMBER, position);
    column = box_cell(&box, column, verdict_columns, "replay", color_of_replay(summary), verdict);
    if (altered_by) {
        box_cell(&box, column, altered_columns - 2, "picture only", COLOR_AMBER, altered_by);
    }
    if (shows_origin) {
        put_origin(&box, columns + 3, origin);
    }
}

/* A pixel at a time, so that the cost does not grow with the draws. Colours stand for targets. */
void panel_scrubber(struct ui *ui) {
    assert(ui->model->frozen);
    const struct hud_frozen *frozen = ui->model->frozen;
    size_t count = frozen->summary->draws.count;
    struct box box;
    int thickness = ui->line * 2 / 3;
    int height = ui->is_touched ? ui->finger - 2 * ui->padding : thickness;
    if (!count || !ui_bottom_bar(ui, ui_columns_left(ui, SIDE_LEFT), height, &box)) {
        return;
    }
    struct rect track = {box.area.x, box.y + (height - thickness) / 2, box.area.width, thickness};
    struct rect reach = {track.x, box.y - ui->padding, track.width, height + 2 * ui->padding};
    ui_add_hotspot(ui, (struct hotspot){reach, HOTSPOT_DRAWS,
                                        .command = {COMMAND_DRAW, .movement = MOVE_TO, .number = 1},
                                        .draw_count = count});
    size_t width = (size_t)track.width;
    bool has_room_for_ticks = width / count >= 4;
    for (size_t x = 0; x < width; x++) {
        size_t number = x * count / width + 1;
        if (has_room_for_ticks && (x + 1) * count / width + 1 != number) {
            continue;
        }
        color text_color = panel_target_color(frame_summary_draw(frozen->summary, number)->target);
        draw_list_rect(ui->list, (struct rect){track.x + (int)x, track.y, 1, track.height},
                       number <= frozen->selected ? text_color : color_faded(text_color, 0x38));
    }
    int overhang = ui->padding / 2;
    int thumb_width = MAX_OF((int)(width / count), overhang);
    int left = MIN_OF((int)((frozen->selected - 1) * width / count), track.width - thumb_width);
    struct rect thumb = {track.x + left, track.y - overhang, thumb_width,
                         track.height + 2 * overhang};
    draw_list_rounded_rect(ui->list, thumb, overhang / 2, COLOR_AMBER);
}
