/*
 * Turns a draw list into pixels, on GLES 2 and up or desktop GL. Every call needs vhud's own
 * context current, whose state the renderer owns.
 */
#pragma once

#include "base/image.h"
#include "render/draw_list.h"

struct renderer;

struct renderer *renderer_create(bool surface_is_srgb, struct error *error);

/* Frees memory only. The GL objects go with the context, which need not be current. */
void renderer_destroy(struct renderer *renderer);

/* Draws the list into a cached layer, so that an unchanged HUD costs a few quads a frame. */
bool renderer_set_list(struct renderer *renderer, const struct draw_list *list,
                       struct error *error);

/* The image for the list's backdrop. NULL frees it. */
void renderer_set_backdrop(struct renderer *renderer, const struct image *image);

/* Replaces the surface's contents with the backdrop. */
void renderer_draw_backdrop(struct renderer *renderer);
void renderer_draw_layer(struct renderer *renderer);

enum {
    RENDERER_COVER_SLOTS = 4, /* one for each buffer of a swap chain */
    RENDERER_SPARE_SLOT = RENDERER_COVER_SLOTS,
};

/*
 * Before renderer_draw_layer and at any time after it, for pixels that the app will see again.
 * Saving fails where they could not be put back exactly.
 */
bool renderer_save_covered(struct renderer *renderer, int slot, bool whole_surface);
void renderer_restore_covered(struct renderer *renderer, int slot);

bool renderer_read_surface(int width, int height, struct image *image, struct error *error);
