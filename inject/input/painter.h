/*
 * Showing a picture from main memory in a window whose app is not drawing. It uses nothing of the
 * app's graphics API, so the app may wake at any moment.
 */
#pragma once

#include "base/build_options.h"
#include "inject/input/native_window.h"
#include "render/draw_list.h"

/* As large as the app's last frame, from which it differs only in the regions. */
struct window_picture {
    const struct image *image;
    const struct rect *regions;
    size_t region_count;
};

struct painter {
    const struct painter_ops *ops;
    bool draws_in_window; /* so the app's buffer that is on show may hold the picture too */
};

/* Each is called with the session's lock. */
struct painter_ops {
    /* On any thread. It waits for nothing of the app's. */
    bool (*show)(struct painter *painter, const struct window_picture *picture);
    /* Optional. Before the app's present, which is to replace the picture. */
    void (*withdraw)(struct painter *painter);
    /* On any thread. */
    void (*close)(struct painter *painter);
};

/* Before one of the window's presents, on its thread. NULL where the display has no way. */
struct painter *painter_open_wayland(const struct native_window *window);
struct painter *painter_open_x11(const struct native_window *window);
