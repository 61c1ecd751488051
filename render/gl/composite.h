/*
 * Draws a small HUD in the app's own context, which saves the switch to vhud's and back. The list
 * is painted in main memory, so the context needs only one texture, one program and no vertices.
 */
#pragma once

#include "render/draw_list.h"

enum {
    COMPOSITE_MAX_REGIONS = 8
};

/* A zeroed one is ready for use. */
struct composite {
    struct image layer; /* the regions, each above the one before */
    struct rect regions[COMPOSITE_MAX_REGIONS];
    size_t region_count;
    int surface_height;
    uint64_t painting; /* tells this one from every other in the process */
};

/* Whether the app's context is of a kind that could take it. It makes no GL call. */
bool composite_suits_context(void);

/* Whether the next draw will be slow, since it has a program to compile. */
bool composite_is_cold(void);

/* False if the list is too large for it. */
bool composite_set_list(struct composite *composite, const struct draw_list *list);

/* False, with nothing drawn, unless the context's state shows that the app cannot be harmed. */
bool composite_draw(const struct composite *composite);

/* Deletes what composite_draw has left in the current context. */
void composite_release_objects(void);

void composite_finish(struct composite *composite);
