/* The panels. Each claims its own area, and is left out if there is no room. */
#pragma once

#include "hud/widgets.h"

void panel_info(struct ui *ui);
void panel_timing(struct ui *ui);
void panel_draws(struct ui *ui);
void panel_compact(struct ui *ui);
void panel_likely_limit(struct ui *ui);
/* Line i has panel_series_color(first_color + i). */
void panel_graph(struct ui *ui, const struct graph *graph, size_t first_color);
void panel_histogram(struct ui *ui);
void panel_memory(struct ui *ui);
void panel_new_objects(struct ui *ui);
void panel_calls(struct ui *ui);
void panel_scopes(struct ui *ui);
void panel_legend(struct ui *ui);
void panel_console(struct ui *ui);
void panel_batches(struct ui *ui);
void panel_unit_loads(struct ui *ui);
void panel_diagnosis(struct ui *ui);
void panel_progress(struct ui *ui);
void panel_condition(struct ui *ui);
void panel_experiments(struct ui *ui);
void panel_hints(struct ui *ui);
void panel_touch_bar(struct ui *ui);
void panel_help(struct ui *ui);
void panel_menu(struct ui *ui);
void panel_notice(struct ui *ui);

/* False, and nothing is drawn, if the debugger or the profiler has what it shows. */
bool panel_asks_for_frame(struct ui *ui);

/* Those that apply now, this screen's own first. Returns how many there are. */
int help_list_bindings(const struct ui *ui, const struct binding **listed);

/* All of a small surface's screen but its hints and progress, and the panels that only it has. */
void small_build(struct ui *ui);
void panel_header(struct ui *ui);
void panel_figures(struct ui *ui);
void panel_notes_line(struct ui *ui);
void panel_texture_list(struct ui *ui);
void panel_summary(struct ui *ui);

/* Last of all. `graph_y` is where the graph of the frame time begins, before any mirroring. */
void panel_hitch(struct ui *ui, int graph_y);

static inline color panel_target_color(size_t target) {
    static const color colors[] = {COLOR_BLUE, COLOR_VIOLET, COLOR_GREEN, COLOR_RED, COLOR_DIM};
    return colors[target % COUNT_OF(colors)];
}

static inline color panel_series_color(size_t index) {
    static const color colors[] = {COLOR_GREEN, COLOR_BLUE, COLOR_AMBER, COLOR_VIOLET};
    return colors[index % COUNT_OF(colors)];
}

static inline color panel_unit_color(size_t unit) {
    static const color colors[UNIT_COUNT] = {COLOR_BLUE, COLOR_RED, COLOR_GREEN, COLOR_VIOLET};
    return unit < UNIT_COUNT ? colors[unit] : COLOR_DIM;
}

static inline color panel_total_color(enum total part) {
    return part == TOTAL_COMPUTE    ? COLOR_AMBER
           : part == TOTAL_TRANSFER ? COLOR_TEXT
                                    : panel_unit_color((size_t)part);
}

/* The debugger's panels. */
void panel_frozen_status(struct ui *ui);
void panel_caveats(struct ui *ui, paragraph_writer *write);
void panel_scrubber(struct ui *ui);
void panel_inspector(struct ui *ui, int lines);
void panel_events(struct ui *ui);
void panel_viewer(struct ui *ui);
void panel_textures(struct ui *ui);
void panel_mesh(struct ui *ui);

/* Call it last, since it fills the area that the panels have left. */
void panel_picture(struct ui *ui);

/* The profiler's panels. */
void panel_ranking(struct ui *ui);
int profile_header_height(const struct ui *ui);
void box_profile_header(struct box *box);
void panel_timeline(struct ui *ui, panel_opener *open);
void panel_unit_bars(struct ui *ui);
void panel_refused_draws(struct ui *ui);
void panel_what_if(struct ui *ui);
void panel_totals(struct ui *ui, enum label_kind kind, int max_lines);
