/* The user's settings for the HUD's look. */
#pragma once

#include "profiler/counters.h"

enum corner {
    CORNER_TOP_LEFT,
    CORNER_TOP_RIGHT,
    CORNER_BOTTOM_LEFT,
    CORNER_BOTTOM_RIGHT,
};

enum {
    STYLE_MAX_GRAPHS = 8,
    GRAPH_MAX_COUNTERS = 4,
};

struct graph {
    size_t count; /* 0 for no graph */
    enum counter_id counters[GRAPH_MAX_COUNTERS];
};

struct hud_style {
    int position; /* enum corner */
    double opacity;
    struct graph graphs[STYLE_MAX_GRAPHS];
};

static inline bool style_graphs(const struct hud_style *style, enum counter_id counter) {
    for (const struct graph *graph = style->graphs; graph < style->graphs + STYLE_MAX_GRAPHS;
         graph++) {
        for (size_t i = 0; i < graph->count; i++) {
            if (graph->counters[i] == counter) {
                return true;
            }
        }
    }
    return false;
}
