/* Which panels make up each screen. */
#include "hud/panels.h"

int hud_font_size(int width, int height, double scale) {
    const double size_at_720p = 13;
    const double smallest = 11;
    const double largest = 100;
    double size = MAX_OF(size_at_720p * MIN_OF(height / 720.0, width / 960.0), smallest);
    return number_round(MIN_OF(size * scale, largest));
}

struct panel_entry {
    enum panel panel;
    void (*put)(struct ui *ui);
};

static void put_shown(struct ui *ui, const struct panel_entry *panels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (view_shows(ui->model->view, panels[i].panel)) {
            panels[i].put(ui);
        }
    }
}

/* Where room is short, the panels that the user asked for come before the default ones. */
static void build_dashboard(struct ui *ui) {
    static const struct panel_entry first[] = {
        {PANEL_DIAGNOSIS, panel_diagnosis},
        {PANEL_MEMORY, panel_memory},
        {PANEL_SCOPES, panel_scopes},
        {PANEL_CALLS, panel_calls},
    };
    static const struct panel_entry last[] = {
        {PANEL_DRAWS, panel_draws},
        {PANEL_UNITS, panel_unit_loads},
        {PANEL_HISTOGRAM, panel_histogram},
        {PANEL_RESOURCES, panel_new_objects},
    };
    const struct graph *graphs = ui->model->style->graphs;
    put_shown(ui, first, COUNT_OF(first));
    int graph_y = ui->free.y + ui->stacks[SIDE_LEFT].height;
    bool shows_timing = view_shows(ui->model->view, PANEL_TIMING);
    if (shows_timing) {
        panel_timing(ui);
    }
    for (size_t i = 0; i < STYLE_MAX_GRAPHS; i++) {
        if (graphs[i].count > 0) {
            panel_graph(ui, &graphs[i], 1);
        }
    }
    put_shown(ui, last, COUNT_OF(last));
    if (shows_timing) {
        panel_hitch(ui, graph_y);
    }
}

enum {
    MIN_COLUMNS_FOR_BOTH = 64,
    MIN_EVENT_LINES = 7,
};

static void build_lists(struct ui *ui) {
    int lines = ui_lines_left(ui, SIDE_LEFT);
    bool is_short = ui->model->frozen->viewer->inspector == INSPECTOR_DRAW;
    int share = MIN_OF(is_short ? lines / 2 : lines * 3 / 4, lines - MIN_EVENT_LINES);
    panel_inspector(ui, share < 2 * MIN_EVENT_LINES && !is_short ? lines : share);
    panel_events(ui);
}

static void build_debugger(struct ui *ui) {
    if (panel_asks_for_frame(ui)) {
        return;
    }
    const struct hud_frozen *frozen = ui->model->frozen;
    int columns = ui_columns_left(ui, SIDE_LEFT);
    /* A narrow window has room for the picture or for an inspector, and not for both. */
    bool is_narrow = columns < MIN_COLUMNS_FOR_BOTH;
    if (!is_narrow || frozen->viewer->inspector != INSPECTOR_DRAW) {
        struct ui column = ui_take_column(ui, is_narrow ? columns : CLAMP(columns * 2 / 5, 40, 60));
        build_lists(&column);
    }
    panel_viewer(ui);
    if (frozen->viewer->inspector == INSPECTOR_ASSEMBLY) {
        panel_mesh(ui);
    } else {
        panel_textures(ui);
    }
    if (!frozen->image_width) {
        ui_paragraph(ui, COLOR_RED, frozen->image_problem);
    }
}

static void build_breakdown(struct ui *ui) {
    panel_unit_bars(ui);
    panel_refused_draws(ui);
    panel_what_if(ui);
    panel_totals(ui, LABEL_TARGET, MAX_OF(ui_lines_left(ui, SIDE_LEFT) / 2 - 1, 2));
    bool is_by_function = ui->model->profile->criteria >> LABEL_FUNCTION & 1;
    panel_totals(ui, is_by_function ? LABEL_FUNCTION : LABEL_GROUP, ui_lines_left(ui, SIDE_LEFT));
    panel_totals(ui, is_by_function ? LABEL_GROUP : LABEL_FUNCTION, ui_lines_left(ui, SIDE_LEFT));
}

static void build_profiler(struct ui *ui) {
    const int margin = 3; /* a panel's padding and gap, in columns */
    if (panel_asks_for_frame(ui)) {
        return;
    }
    int columns = ui_columns_left(ui, SIDE_LEFT);
    int breakdown_columns = columns >= 100 ? 40 : columns >= 80 ? 35 : 0;
    struct ui ranking = ui_take_column(
        ui, MIN_OF(columns - (breakdown_columns ? breakdown_columns + margin : 0), 70));
    panel_ranking(&ranking);
    if (breakdown_columns) {
        struct ui breakdown = ui_take_column(ui, breakdown_columns);
        build_breakdown(&breakdown);
    }
}

static void build_bars(struct ui *ui) {
    const struct hud_model *model = ui->model;
    enum mode mode = model->view->mode;
    bool is_stepping = model->frozen && mode_is_for_frozen_frames(mode);
    if (is_stepping) {
        panel_frozen_status(ui);
    } else if (mode != MODE_COMPACT && view_shows(model->view, PANEL_INFO)) {
        panel_info(ui);
    }
    if (mode == MODE_DASHBOARD && view_shows(model->view, PANEL_VERDICT) && !model->task.label &&
        !view_shows(model->view, PANEL_HELP)) {
        panel_likely_limit(ui);
    }
    bool has_room = !view_shows(model->view, PANEL_HELP);
    if (has_room && mode == MODE_PROFILER && model->profile) {
        panel_timeline(ui, ui_bottom_bar);
    } else if (has_room && is_stepping) {
        panel_scrubber(ui);
    }
    if (model->frozen) {
        panel_caveats(ui, ui_paragraph);
    }
    panel_notice(ui);
}

static void build_panels(struct ui *ui) {
    static void (*const screens[])(struct ui * ui) = {
        [MODE_DASHBOARD] = build_dashboard, [MODE_CONSOLE] = panel_console,
        [MODE_DEBUGGER] = build_debugger,   [MODE_PROFILER] = build_profiler,
        [MODE_COMPACT] = panel_compact,
    };
    const struct hud_model *model = ui->model;
    if (view_shows(model->view, PANEL_HELP)) {
        panel_help(ui);
        return;
    }
    /* What alters the running app must be seen, however little room there is. */
    bool screen_is_first = mode_is_for_frozen_frames(model->view->mode);
    if (screen_is_first) {
        screens[model->view->mode](ui);
    }
    panel_condition(ui);
    panel_experiments(ui);
    panel_legend(ui);
    if (view_shows(model->view, PANEL_BATCHES)) {
        panel_batches(ui);
    }
    if (!screen_is_first) {
        screens[model->view->mode](ui);
    }
}

/* In the corner across from the hints, where no panel goes. */
static void mention_left_out(struct ui *ui) {
    char text[48];
    text_format(text, sizeof text, "no room for %d more", ui->left_out);
    int columns = (int)text_count_characters(text);
    struct ui corner = *ui;
    corner.free = ui->beside_hints;
    corner.stacks[SIDE_LEFT] = corner.stacks[SIDE_RIGHT] = (struct rect){0};
    struct box box;
    if (ui_columns_left(&corner, SIDE_RIGHT) >= columns &&
        ui_side_panel(&corner, SIDE_RIGHT, columns, ui->line, &box)) {
        box_text(&box, 0, COLOR_DIM, "%s", text);
    }
}

/* A game may have hidden the system's pointer, and bare KMS has none. */
static void mark_pointer(struct ui *ui) {
    struct hud_pointer pointer = ui->model->pointer;
    int radius = ui->gap;
    struct rect outer = {pointer.x - radius, pointer.y - radius, 2 * radius, 2 * radius};
    struct rect inner = {pointer.x - radius / 2, pointer.y - radius / 2, radius / 2 * 2,
                         radius / 2 * 2};
    draw_list_add_region(ui->list, outer);
    draw_list_rounded_rect(ui->list, outer, radius, COLOR_PANEL);
    draw_list_rounded_rect(ui->list, inner, radius, COLOR_AMBER);
}

static void build_controls(struct ui *ui) {
    const struct hud_model *model = ui->model;
    if (ui->is_touched) {
        panel_touch_bar(ui);
    } else if (!model->shows_task_alone &&
               (model->view->mode != MODE_COMPACT || hud_has_controls(model))) {
        panel_hints(ui);
    }
    if (model->task.label) {
        panel_progress(ui);
    }
}

struct page_look hud_build(struct draw_list *list, hotspot_list *hotspots,
                           const struct hud_model *model) {
    struct sheet sheet = {pages_find_open(model->view).part};
    struct ui ui = ui_begin(list, hotspots, model, &sheet);
    bool is_shown = model->view->mode != MODE_HIDDEN;
    if (is_shown) {
        build_controls(&ui);
    }
    if (is_shown && !model->shows_task_alone && ui.is_small) {
        small_build(&ui);
    } else if (is_shown && !model->shows_task_alone) {
        build_bars(&ui);
        build_panels(&ui);
    }
    if (ui.left_out > 0) {
        mention_left_out(&ui);
    }
    if (model->frozen) {
        panel_picture(&ui);
    }
    if (is_shown && model->pointer.is_here && !ui.is_touched) {
        mark_pointer(&ui);
    }
    return (struct page_look){sheet.part_count, sheet.has_viewer};
}
