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

/* These need a frozen frame. */
void panel_frozen_status(struct ui *ui);
void panel_scrubber(struct ui *ui);
void panel_draw_details(struct ui *ui);
void panel_events(struct ui *ui);
void panel_progress(struct ui *ui);

/* This needs a profile. */
void panel_ranking(struct ui *ui);
