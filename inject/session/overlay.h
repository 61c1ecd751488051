/* The HUD on one surface, drawn from a context of vhud's own so that no app state is touched. */
#pragma once

#include "hud/hud.h"
#include "inject/launch/settings.h"
#include "render/renderer.h"

struct surface;

/* A zeroed overlay is ready for use. */
struct overlay {
    struct renderer *renderer;
    struct atlas atlas;
    struct draw_list list;
    char renderer_name[96];
    char api[48];
    bool has_failed;
    struct error failure;

    int64_t built_ns;
    uint64_t built_revision;
    uint64_t backdrop_revision;
    bool must_uncover;
    uint64_t marked_frame; /* of the surface's history: the last that showed pixels of vhud's */
};

struct overlay_content {
    struct hud_model model;
    const struct settings *settings;
    uint64_t revision;            /* changes when the HUD must be rebuilt at once */
    const struct image *backdrop; /* the frozen frame's, or NULL */
    uint64_t backdrop_revision;
};

/* Around the app's present. A failure is reported once and turns the overlay off. */
void overlay_draw(struct surface *surface, const struct overlay_content *content);
void overlay_uncover(struct surface *surface);

/* Draws and presents a frozen frame. False if the display is gone. */
bool overlay_present(struct surface *surface, const struct overlay_content *content);

/* Reads what a person would see, and leaves a running app's pixels alone. NULL is for no HUD. */
bool overlay_read(struct surface *surface, const struct overlay_content *content,
                  struct image *image, struct error *error);

/* Whether any of the last `frames` presents left pixels of vhud's in a buffer. */
bool overlay_has_marked(const struct surface *surface, int frames);

void overlay_finish(struct overlay *overlay);
