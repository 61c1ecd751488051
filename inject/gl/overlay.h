/*
 * Draws the HUD on a surface: from a context of vhud's own, so that no app state is touched, or by
 * the composite where that is safe.
 */
#pragma once

#include "inject/gl/surface.h"

/* Where to keep the pixels that the HUD covers. */
struct overlay_saving {
    int slot;
    bool whole_surface;
};

/*
 * Says whether it drew. With `saving` it draws only if that succeeds, and otherwise sets
 * `cannot_save`. Any other failure turns the HUD off.
 */
bool gl_overlay_draw(struct gl_surface *surface, const struct hud_layer *hud,
                     const struct overlay_saving *saving);
void gl_overlay_uncover(struct gl_surface *surface, int cover_slot);

/* Something to do in vhud's context, in a frame of the running app. */
struct overlay_work {
    bool (*run)(struct gl_surface *surface, const void *data);
    const void *data;
    void (*give_up)(struct gl_surface *surface, const struct error *why); /* with no context */
    int64_t
        *quickest_ns; /* that it has taken; NULL for setting up, which is no part of the frame */
};

/* False too if it was left out. */
bool gl_overlay_run(struct gl_surface *surface, const struct overlay_work *work);

/* These two are as in surface_ops. */
bool gl_overlay_present(struct gl_surface *surface, const struct hud_layer *hud);
bool gl_overlay_read(struct gl_surface *surface, const struct hud_layer *hud, struct image *image,
                     struct error *error);

void gl_overlay_finish(struct gl_overlay *overlay);
