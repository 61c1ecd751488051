/* The parts of the HUD that can be clicked. */
#pragma once

#include "hud/bindings.h"
#include "render/draw_list.h"

struct hotspot {
    struct rect area;
    const struct binding *binding; /* the key that a click stands for; or */
    size_t first_draw;             /* the draws that share its width */
    size_t draw_count;
};

typedef ARRAY(struct hotspot) hotspot_list;

static inline const struct hotspot *hotspot_at(const hotspot_list *hotspots, int x, int y) {
    ARRAY_FOR_EACH (spot, hotspots) {
        if (rect_holds(spot->area, x, y)) {
            return spot;
        }
    }
    return NULL;
}
