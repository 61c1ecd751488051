/* The parts of the HUD that can be clicked. */
#pragma once

#include "hud/bindings.h"
#include "hud/command.h"
#include "render/draw_list.h"

enum hotspot_kind {
    HOTSPOT_KEY,
    HOTSPOT_COMMAND,
    HOTSPOT_DRAWS,     /* `draw_count` draws share its width, from `command.number` on */
    HOTSPOT_INSPECTOR, /* scrolls under the wheel */
    HOTSPOT_PICTURE,
};

struct hotspot {
    struct rect area;
    enum hotspot_kind kind;
    const struct binding *binding;
    struct command command;
    size_t draw_count;
    struct rect picture; /* all of it, which may reach past the area */
};

typedef ARRAY(struct hotspot) hotspot_list;

/* The first hotspot at (x, y) whose kind has its bit set in `kinds`, or NULL. */
static inline const struct hotspot *hotspot_at(const hotspot_list *hotspots, int x, int y,
                                               unsigned kinds) {
    ARRAY_FOR_EACH (spot, hotspots) {
        if ((kinds >> spot->kind & 1) && rect_holds(spot->area, x, y)) {
            return spot;
        }
    }
    return NULL;
}
