/* The panels. Each takes its own place, and is left out where there is no room. */
#pragma once

#include "hud/widgets.h"

void panel_info(struct ui *ui);
void panel_compact(struct ui *ui);
void panel_graph(struct ui *ui, enum counter_id counter, color ink);
void panel_batches(struct ui *ui);
void panel_experiments(struct ui *ui);
void panel_hints(struct ui *ui);
void panel_help(struct ui *ui);

static inline color panel_target_color(size_t target) {
    static const color colors[] = {COLOR_BLUE, COLOR_VIOLET, COLOR_GREEN, COLOR_RED, COLOR_DIM};
    return colors[target % COUNT_OF(colors)];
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
void panel_progress(struct ui *ui);

/* This needs a profile. */
void panel_ranking(struct ui *ui);
