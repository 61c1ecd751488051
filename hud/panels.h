/* The panels. Each takes its own place, and is left out where there is no room. */
#pragma once

#include "hud/widgets.h"

void panel_info(struct ui *ui);
void panel_compact(struct ui *ui);
void panel_graph(struct ui *ui, enum counter_id counter, color ink);
void panel_batches(struct ui *ui);
void panel_unit_loads(struct ui *ui);
void panel_verdict(struct ui *ui);
void panel_progress(struct ui *ui);
void panel_experiments(struct ui *ui);
void panel_hints(struct ui *ui);
void panel_help(struct ui *ui);

static inline color panel_target_color(size_t target) {
    static const color colors[] = {COLOR_BLUE, COLOR_VIOLET, COLOR_GREEN, COLOR_RED, COLOR_DIM};
    return colors[target % COUNT_OF(colors)];
}

static inline color panel_unit_color(size_t unit) {
    static const color colors[UNIT_COUNT] = {COLOR_BLUE, COLOR_RED, COLOR_GREEN, COLOR_VIOLET};
    return unit < UNIT_COUNT ? colors[unit] : COLOR_DIM;
}

/* These need a frozen frame. */
void panel_frozen_status(struct ui *ui);
void panel_scrubber(struct ui *ui);
void panel_inspector(struct ui *ui, int lines);
void panel_events(struct ui *ui);
void panel_viewer(struct ui *ui);
void panel_textures(struct ui *ui);
void panel_mesh(struct ui *ui);

/* Last, in what the panels have left. */
void panel_picture(struct ui *ui);

/* These need a profile. */
void panel_ranking(struct ui *ui);
void panel_timeline(struct ui *ui);
void panel_unit_bars(struct ui *ui);
void panel_what_if(struct ui *ui);
void panel_totals(struct ui *ui, enum trait trait, int most_lines);
