/* The screens of a small surface: a slim header, and one page at a time. */
#include "hud/panels.h"

enum {
    PAGER_COLUMNS = 6,
    LIST_COLUMNS = 40,
    INSPECTOR_COLUMNS = 46,
    INSPECTOR_COLUMNS_FOR_TOUCH = 67, /* which its tabs need */
    RANKING_COLUMNS = 70,
    MIN_PICTURE_COLUMNS = 20,
    MIN_VIEWER_COLUMNS = 38,
    LONG_PAGE_LINES = 64,
};

/* Returns the box for the page's number, which has no `ui` if there is none. */
static struct box put_header(struct ui *ui, bool has_pager) {
    const int margin = 3; /* a panel's padding and gap, in columns */
    const struct hud_model *model = ui->model;
    struct ui right = *ui;
    struct ui left = *ui;
    if (has_pager) {
        left = ui_take_column(&right, ui_columns_left(ui, SIDE_LEFT) - PAGER_COLUMNS - margin);
    }
    if (model->view->mode == MODE_COMPACT) {
        panel_compact(&left);
        left.free.y += left.stacks[SIDE_LEFT].height;
    } else if (model->frozen && mode_is_for_frozen_frames(model->view->mode)) {
        panel_frozen_status(&left);
    } else {
        panel_header(&left);
    }
    int height = left.free.y - ui->free.y - ui->gap - 2 * ui->padding;
    struct box pager = {0};
    if (has_pager) {
        ui_top_bar(&right, PAGER_COLUMNS, CLAMP(height, ui->line, 2 * ui->line), &pager);
    }
    int taken = MAX_OF(left.free.y, right.free.y) - ui->free.y;
    ui->free.y += taken;
    ui->free.height -= taken;
    return pager;
}

/* An arrow says that the page goes on. */
static void put_page_number(struct ui *ui, struct box box, struct open_page open) {
    const struct sheet *sheet = ui->sheet;
    box.ui = ui;
    if (!ui->is_touched) {
        ui_add_hotspot(ui, (struct hotspot){box.area, HOTSPOT_KEY, binding_named("next-page")});
    }
    if (box.area.height > ui->line) {
        box_text_right(&box, PAGER_COLUMNS, COLOR_DIM, "page");
        box_next_line(&box);
    }
    bool is_help = open.page == PAGE_HELP;
    box_text_right(&box, PAGER_COLUMNS, COLOR_TEXT, "%d/%d",
                   is_help ? sheet->part + 1 : open.number,
                   is_help ? sheet->part_count : open.count);
    if (!is_help && sheet->part_count > 1) {
        box_text(&box, 0, COLOR_BLUE, sheet->part + 1 < sheet->part_count ? "↓" : "↑");
    }
}

/* The page's share of the free area. The rest, beside it or above it, is for the picture. */
static struct ui take_share(struct ui *ui, int columns) {
    struct ui share = *ui;
    if (ui->model->frozen && ui->free.height > ui->free.width) {
        ui->free.height = ui->free.height * 2 / 5;
        share.free.y += ui->free.height + ui->gap;
        share.free.height -= ui->free.height + ui->gap;
        return share;
    }
    int all = ui_columns_left(ui, SIDE_LEFT);
    return ui_take_column(ui, all >= columns + 3 + MIN_PICTURE_COLUMNS ? columns : all);
}

static void put_totals(struct ui *ui) {
    const int max_lines = 13;
    panel_totals(ui, LABEL_TARGET, max_lines);
    panel_totals(ui, LABEL_GROUP, max_lines);
    panel_totals(ui, LABEL_FUNCTION, max_lines);
}

static void put_unit_bars(struct ui *ui) {
    panel_unit_bars(ui);
    panel_refused_draws(ui);
}

static void put_notes(struct ui *ui) {
    panel_condition(ui);
    panel_experiments(ui);
    panel_legend(ui);
    if (ui->model->frozen) {
        panel_caveats(ui, ui_side_paragraph);
    }
}

static void put_inspector(struct ui *ui) {
    panel_inspector(ui, ui_lines_left(ui, SIDE_LEFT));
}

static void put_textures(struct ui *ui) {
    if (ui->model->frozen->viewer->inspector == INSPECTOR_ASSEMBLY) {
        panel_mesh(ui);
    } else {
        panel_texture_list(ui);
    }
}

static void put_timing(struct ui *ui) {
    int graph_y = ui->free.y;
    panel_timing(ui);
    panel_hitch(ui, graph_y);
}

static const struct page_type {
    void (*put)(struct ui *ui);
    int columns;  /* beside a picture; 0 for all that there are */
    bool is_long; /* it takes the lines that it wants, and comes in parts */
} page_types[PAGE_NONE + 1] = {
    [PAGE_DIAGNOSIS] = {panel_diagnosis, .is_long = true},
    [PAGE_MEMORY] = {panel_memory, .is_long = true},
    [PAGE_SCOPES] = {panel_scopes, .is_long = true},
    [PAGE_CALLS] = {panel_calls, .is_long = true},
    [PAGE_BATCHES] = {panel_batches, .is_long = true},
    [PAGE_TIMING] = {put_timing, .is_long = true},
    [PAGE_DRAWS] = {panel_draws, .is_long = true},
    [PAGE_UNITS] = {panel_unit_loads, .is_long = true},
    [PAGE_HISTOGRAM] = {panel_histogram, .is_long = true},
    [PAGE_RESOURCES] = {panel_new_objects, .is_long = true},
    [PAGE_INFO] = {panel_figures, .is_long = true},
    [PAGE_CONSOLE] = {panel_console},
    [PAGE_EVENTS] = {panel_events, LIST_COLUMNS},
    [PAGE_INSPECTOR] = {put_inspector, INSPECTOR_COLUMNS},
    [PAGE_TEXTURES] = {put_textures, LIST_COLUMNS},
    [PAGE_RANKING] = {panel_ranking, RANKING_COLUMNS},
    [PAGE_UNIT_BARS] = {put_unit_bars, LIST_COLUMNS, true},
    [PAGE_WHAT_IF] = {panel_what_if, LIST_COLUMNS, true},
    [PAGE_TOTALS] = {put_totals, LIST_COLUMNS, true},
    [PAGE_SUMMARY] = {panel_summary, RANKING_COLUMNS, true},
    [PAGE_NOTES] = {put_notes, LIST_COLUMNS, true},
};

static void put_page(struct ui *ui, enum page page) {
    const struct page_type *type = &page_types[page];
    bool is_graph = page >= PAGE_GRAPH && page < PAGE_DRAWS;
    if (type->is_long || is_graph) {
        ui->free.height = LONG_PAGE_LINES * ui->line;
    }
    if (is_graph) {
        panel_graph(ui, &ui->model->style->graphs[page - PAGE_GRAPH], 1);
    } else if (type->put) {
        type->put(ui);
    }
}

static void put_in_parts(struct ui *ui, enum page page) {
    struct sheet_mark start = sheet_begin(ui);
    do {
        struct ui copy = *ui;
        put_page(&copy, page);
        if (copy.left_out > ui->left_out) {
            ui_side_paragraph(&copy, COLOR_DIM, "There is no room for all of this page.");
        }
    } while (!sheet_end(ui, start));
}

static void put_frozen_page(struct ui *ui, enum page page) {
    const struct hud_frozen *frozen = ui->model->frozen;
    if (page != PAGE_PICTURE) {
        bool has_wide_tabs = page == PAGE_INSPECTOR && ui->is_touched;
        int columns = has_wide_tabs ? INSPECTOR_COLUMNS_FOR_TOUCH : page_types[page].columns;
        struct ui share = take_share(ui, columns);
        put_in_parts(&share, page);
    }
    if (!frozen || ui_columns_left(ui, SIDE_LEFT) < MIN_PICTURE_COLUMNS) {
        return;
    }
    if (ui->model->view->mode == MODE_DEBUGGER &&
        (page == PAGE_PICTURE || ui_columns_left(ui, SIDE_LEFT) >= MIN_VIEWER_COLUMNS)) {
        panel_viewer(ui);
        ui->sheet->has_viewer = true;
    }
    if (!frozen->image_width) {
        ui_paragraph(ui, COLOR_RED, frozen->image_problem);
    }
}

void small_build(struct ui *ui) {
    const struct hud_model *model = ui->model;
    enum mode mode = model->view->mode;
    struct open_page open = pages_find_open(model->view);
    bool is_help = open.page == PAGE_HELP;
    struct box pager = put_header(ui, open.count > (mode == MODE_COMPACT) || is_help);
    if (open.page != PAGE_NOTES && !is_help) {
        panel_notes_line(ui);
    }
    bool has_scrubber = !ui_is_tiny(ui) && !is_help && mode_is_for_frozen_frames(mode);
    if (has_scrubber && mode == MODE_PROFILER && model->profile) {
        panel_timeline(ui, ui_bottom_bar);
    } else if (has_scrubber && model->frozen) {
        panel_scrubber(ui);
    }
    if (model->frozen && !ui_is_tiny(ui) && open.page != PAGE_NOTES && !is_help) {
        panel_caveats(ui, ui_paragraph);
    }
    panel_notice(ui);
    if (is_help) {
        panel_help(ui);
        ui->free.width = 0; /* so that no picture shows through it */
    } else if (!mode_is_for_frozen_frames(mode) || panel_asks_for_frame(ui)) {
        put_in_parts(ui, open.page);
    } else {
        put_frozen_page(ui, open.page);
    }
    if (pager.ui) {
        put_page_number(ui, pager, open);
    }
}
