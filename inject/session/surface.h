/* One of the app's surfaces, whatever window system it belongs to. */
#pragma once

#include "inject/input/backend.h"
#include "inject/session/meter.h"
#include "inject/session/overlay.h"
#include "profiler/live/sampler.h"

struct surface;

struct surface_ops {
    /* Sets the size, `keeps_contents` and `is_single_buffered`. */
    void (*refresh)(struct surface *surface);
    /* Makes vhud's own context current on the surface, and then the app's again. */
    bool (*enter_hud_context)(struct surface *surface, struct error *error);
    void (*leave_hud_context)(struct surface *surface);
    /* While the display is still open. */
    void (*drop_hud_context)(struct surface *surface);
    /* Presents from vhud's context, which counts as no frame. */
    bool (*swap)(struct surface *surface);
    void (*set_frozen)(struct surface *surface, bool is_frozen);
    /* For a current window. It is called at every present while vsync is to stay off. */
    void (*set_vsync_off)(struct surface *surface, bool is_off);
};

/* See damage.h. In the masks, bit 0 is the buffer being drawn, and bit N the one N swaps ago. */
struct damage {
    uint64_t marked; /* holds pixels of vhud's */
    uint64_t saved;  /* and the app's pixels from under them are kept */
    uint64_t swaps;
    bool app_asks_age;
    unsigned age_to_repair;
    bool is_repaired;
    bool is_age_zero; /* the app has been told to draw all of this frame */
    bool has_narrow_region;
};

struct surface {
    const struct surface_ops *ops;
    struct native_window native;
    int width;
    int height;
    bool is_srgb;
    bool keeps_contents; /* the app sees its pixels again after a present */
    bool is_single_buffered;
    bool has_unseen_front; /* a swap fills a front buffer that only the app reads: a GLX pbuffer */
    bool discards_damage_region; /* its pixels are undefined: partial update without buffer age */
    bool has_native_fence;       /* the app has made one in this frame */
    char renderer[96];           /* of the context that was last bound to it */
    char api[48];
    unsigned number; /* from 1, in the order of their first frames */

    struct history history;
    struct meter meter;
    struct sampler sampler;
    struct overlay overlay;
    struct damage damage;
    struct input_backend *input;
    bool has_tried_backend;
    bool vsync_is_off; /* by vhud */
    int64_t presented_ns;
    int64_t presented_run_ns; /* the same by the run clock */
    int64_t refreshed_ns;
    uint64_t refreshed_revision; /* the session's */
    bool is_held_up;             /* by vhud, so this frame's time says nothing of the app */
};

/* What the app draws to on this thread, or NULL. */
extern THREAD_LOCAL struct surface *surface_current;

/* Once the context that goes with it is current. */
void surface_set_current(struct surface *surface);

/* Stands in where a context has no surface. It has no size, and shows no HUD. */
struct surface *surface_placeholder(void);

void surface_finish(struct surface *surface);
