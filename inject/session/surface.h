/* One of the app's surfaces, whatever window system it belongs to. */
#pragma once

#include "inject/input/route.h"
#include "inject/session/overlay.h"

struct surface;

/* All are called on the thread that has the surface current. */
struct surface_ops {
    /* Sets `width`, `height` and `keeps_contents`. */
    void (*refresh)(struct surface *surface);
    /* Makes vhud's own context current on the surface, and then the app's again. */
    bool (*enter_hud_context)(struct surface *surface, struct error *error);
    void (*leave_hud_context)(struct surface *surface);
    /* Presents for vhud, which counts as no frame. */
    bool (*swap)(struct surface *surface);
    /* A hidden window's swap would otherwise block, and the freeze with it. */
    void (*suspend_vsync)(struct surface *surface, bool is_suspended);
};

struct surface {
    const struct surface_ops *ops;
    struct native_window native;
    int width;
    int height;
    bool is_srgb;
    bool keeps_contents; /* the app sees its pixels again after a present */

    struct history history;
    struct overlay overlay;
    struct route *route;
    bool has_tried_route;
    int64_t presented_ns;
    bool is_held_up; /* by vhud, so this frame's time says nothing of the app */
};

/* What the app draws to on this thread, or NULL. */
extern THREAD_LOCAL struct surface *surface_current;

void surface_finish(struct surface *surface);
