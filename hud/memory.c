/* The memory that the app's objects hold, and the lamps for new ones and for errors. */
#include "hud/panels.h"
#include "hud/plot.h"

#include <string.h>

enum {
    PANEL_COLUMNS = 50,
    SIZE_COLUMNS = 10,
    DESCRIPTION_COLUMNS = 20,
    HIGHLIGHT_MS = 400,
    ERROR_HIGHLIGHT_MS = 2000,
};

static void put_total(struct box *box, enum counter_id id, color text_color, const char *label) {
    double bytes = history_sample(box->ui->model->history, 0)->values[id];
    box_pair(box, 0, box_columns(box), text_color, label, figure_of(id, bytes).text);
    box_next_line(box);
}

static void put_largest(struct box *box, const struct hud_memory *memory, size_t count) {
    int description_columns = box_columns(box) > PLOT_PANEL_COLUMNS ? DESCRIPTION_COLUMNS : 0;
    int description_start = box_columns(box) - SIZE_COLUMNS - description_columns;
    box_text(box, 0, COLOR_BLUE, "largest");
    for (size_t i = 0; i < count; i++) {
        const struct hud_object *object = &memory->largest[i];
        box_next_line(box);
        box_text_within(box, 0, description_start - 1, COLOR_TEXT, object->name);
        box_text_within(box, description_start, description_columns, COLOR_DIM,
                        object->description);
        box_text_right(box, box_columns(box), COLOR_TEXT, "%s",
                       figure_of(COUNTER_TEXTURE_BYTES, object->bytes).text);
    }
}

void panel_memory(struct ui *ui) {
    static const struct graph held = {
        3, {COUNTER_TEXTURE_BYTES, COUNTER_BUFFER_BYTES, COUNTER_RENDERBUFFER_BYTES}};
    const color colors[] = {panel_series_color(1), panel_series_color(2), panel_series_color(3)};
    const struct hud_memory *memory = ui->model->memory;
    const int total_lines = 1 + (int)held.count + 2;
    struct room room = ui_find_room(ui, SIDE_RIGHT, PANEL_COLUMNS, PLOT_MIN_COLUMNS, total_lines);
    int plot_lines = room.lines > total_lines + PLOT_LINES + 1 ? PLOT_LINES : 0;
    int listed = CLAMP(room.lines - total_lines - plot_lines - 3, 0, (int)memory->count);
    int height = (total_lines + plot_lines) * ui->line + (plot_lines ? 2 * ui->gap : 0) +
                 (listed ? (1 + listed) * ui->line + ui->gap : 0);
    struct box box;
    if (!ui_panel_in(ui, room, height, &box)) {
        return;
    }
    box_note(&box, box_text(&box, 0, COLOR_BLUE, "memory"), "≈ estimated");
    if (plot_lines) {
        graph_plot(&box, &held, colors);
        box.y += plot_lines * ui->line + 2 * ui->gap;
    }
    box_next_line(&box);
    for (size_t i = 0; i < held.count; i++) {
        put_total(&box, held.counters[i], colors[i], counter_get(held.counters[i])->label);
    }
    bool is_whole_gpu = memory->driver_source == LOAD_SOURCE_NVML;
    put_total(&box, COUNTER_DRIVER_BYTES, COLOR_DIM,
              is_whole_gpu ? "whole GPU (NVML)" : counter_get(COUNTER_DRIVER_BYTES)->label);
    put_total(&box, COUNTER_RSS_BYTES, COLOR_DIM, counter_get(COUNTER_RSS_BYTES)->label);
    if (listed) {
        box.y += ui->gap;
        put_largest(&box, memory, (size_t)listed);
    }
}

/* Returns the column after it. */
static int put_lamp(struct box *box, int column, const char *name, bool is_lit, color lit_color) {
    struct ui *ui = box->ui;
    struct rect face = box_cells(box, column, (int)strlen(name));
    face.x -= ui->column / 3;
    face.width += ui->column / 3 * 2;
    draw_list_rounded_rect(ui->list, face, ui->gap / 2,
                           is_lit ? color_faded(lit_color, 0x58) : COLOR_WELL);
    return box_text(box, column, is_lit ? lit_color : COLOR_DIM, "%s", name) + 1;
}

static void put_error_lamp(struct box *box) {
    const char *name = "error";
    const struct history *history = box->ui->model->history;
    const struct sample *newest = history_sample(history, 0);
    double seen = sample_get(newest, COUNTER_ERRORS_SEEN);
    double errors = sample_get(newest, COUNTER_ERRORS);
    bool is_lit =
        seen > 0 || history_ms_since_raised(history, COUNTER_ERRORS_SEEN) < ERROR_HIGHLIGHT_MS;
    int start = box_text(box, 0, COLOR_TEXT, "GL ") + 1;
    struct command open_console = {COMMAND_MODE, MODE_CONSOLE};
    struct rect whole_panel = {box->area.x, box->area.y - box->ui->padding, box->area.width,
                               box->area.height + 2 * box->ui->padding};
    struct rect area = box->ui->is_touched ? whole_panel : box_cells(box, start, (int)strlen(name));
    ui_add_hotspot(box->ui, (struct hotspot){area, HOTSPOT_COMMAND, .command = open_console});
    put_lamp(box, start, name, is_lit, COLOR_RED);
    bool is_lower_bound = !number_known(errors) && seen > 0;
    box_text_right(box, box_columns(box), seen > 0 ? COLOR_TEXT : COLOR_DIM, "%s%s in this frame",
                   is_lower_bound ? "≥" : "", figure_brief(is_lower_bound ? seen : errors).text);
}

void panel_new_objects(struct ui *ui) {
    static const char *const names[] = {"texture", "buffer", "shader", "program", "FBO"};
    struct room room =
        ui_find_room(ui, SIDE_LEFT, plot_panel_columns(ui), plot_panel_columns(ui), 2);
    struct box box;
    if (!ui_panel_in(ui, room, 2 * ui->line + ui->gap / 2, &box)) {
        return;
    }
    int column = box_text(&box, 0, COLOR_TEXT, room.columns < PLOT_PANEL_COLUMNS ? "+" : "new") + 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool is_new =
            history_ms_since_raised(ui->model->history, COUNTER_NEW_TEXTURES + i) < HIGHLIGHT_MS;
        column = put_lamp(&box, column, names[i], is_new, COLOR_AMBER);
    }
    box.y += ui->line + ui->gap / 2;
    put_error_lamp(&box);
}
