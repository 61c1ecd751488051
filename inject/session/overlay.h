/*
 * The HUD on one surface. It is drawn from a context of vhud's own, so that no app state is
 * touched, or by the composite where that is safe.
 */
#pragma once

#include "gl/feedback.h"
#include "hud/hud.h"
#include "inject/launch/settings.h"
#include "render/gl/composite.h"
#include "render/gl/renderer.h"

struct surface;

/* A zeroed overlay is ready for use. */
struct overlay {
    struct renderer *renderer;
    struct composite composite;
    bool is_composited; /* which of the two has the list */
    struct atlas atlas;
    struct draw_list list;
    hotspot_list hotspots;
    struct hud_pointer pointer;
    struct gl_feedback_pause feedback;
    bool cannot_save; /* the surface's pixels could not be put back exactly */
    bool has_failed;
    struct error failure;

    int64_t built_ns;
    uint64_t built_revision;
    uint64_t backdrop_revision;
};

struct overlay_content {
    struct hud_model model;
    const struct settings *settings;
    uint64_t revision;            /* changes when the HUD must be rebuilt at once */
    const struct image *backdrop; /* the frozen frame's, or NULL */
    uint64_t backdrop_revision;
};

/* Where to keep the pixels that the HUD covers. */
struct overlay_saving {
    int slot;
    bool whole_surface;
};

/*
 * Says whether it drew. With `saving` it draws only if that succeeds, and otherwise sets
 * `cannot_save`. Any other failure is reported once and turns the overlay off.
 */
bool overlay_draw(struct surface *surface, const struct overlay_content *content,
                  const struct overlay_saving *saving);
void overlay_uncover(struct surface *surface, int cover_slot);

/* Draws and presents a frozen frame. False if the display is gone. */
bool overlay_present(struct surface *surface, const struct overlay_content *content);

/* Reads what a person would see, and leaves a running app's pixels alone. NULL is for no HUD. */
bool overlay_read(struct surface *surface, const struct overlay_content *content,
                  struct image *image, struct error *error);

/* Paints the HUD over an image in main memory, for a frame that is on no surface. */
bool overlay_paint_image(const struct overlay_content *content, struct image *image,
                         struct error *error);

void overlay_finish(struct overlay *overlay);
