/* The sentence that explains a hitch, beside the graph that has its spike. */
#include "hud/panels.h"
#include "profiler/hitch/list.h"

enum {
    MAX_COLUMNS = 52,
    MIN_COLUMNS = 25,
};

/* It covers no panel and moves none, since it comes and goes. */
static struct ui find_room(const struct ui *ui, int graph_y) {
    struct ui beside = *ui;
    int right_width = ui->stacks[SIDE_RIGHT].width;
    beside.stacks[SIDE_LEFT] = beside.stacks[SIDE_RIGHT] = (struct rect){0};
    beside.free = ui_open_area(ui);
    struct ui below = beside;
    beside.free.y = graph_y;
    beside.free.height = ui->free.y + ui->free.height - graph_y;
    beside.free.width -= right_width ? right_width + ui->gap : 0;
    return ui_columns_left(&beside, SIDE_LEFT) >= MIN_COLUMNS ? beside : below;
}

void panel_hitch(struct ui *ui, int graph_y) {
    const struct hitch_list *hitches = ui->model->hitches;
    if (!hitches || !hitches->sentence[0]) {
        return;
    }
    struct ui room = find_room(ui, graph_y);
    int columns = MIN_OF(ui_columns_left(&room, SIDE_LEFT), MAX_COLUMNS);
    if (columns < MIN_COLUMNS) {
        room = *ui;
        columns = MIN_OF(ui_columns_left(&room, SIDE_LEFT), MAX_COLUMNS);
    }
    struct box box;
    int lines =
        1 + ui_count_lines(hitches->sentence, MAX_OF(columns, 1)) + (hitches->source != NULL);
    if (!ui_side_panel(&room, SIDE_LEFT, columns, lines * ui->line, &box)) {
        return;
    }
    char age[32];
    box_note(&box, box_text(&box, 0, COLOR_AMBER, "hitch"),
             hitches->age_s < 1 ? "just now"
                                : text_format(age, sizeof age, "%.0f s ago", hitches->age_s));
    box_next_line(&box);
    box_paragraph(&box, COLOR_TEXT, hitches->sentence);
    if (hitches->source) {
        box_text_within(&box, 0, columns, COLOR_DIM, hitches->source);
    }
}
