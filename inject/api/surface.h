/* One of the app's windows or offscreen surfaces, whatever API and window system it belongs to. */
#pragma once

#include "inject/api/frame.h"
#include "inject/input/backend.h"
#include "inject/input/painter.h"
#include "profiler/frame_clock.h"
#include "profiler/live/sampler.h"

struct surface;

struct device_identity {
    char renderer[96];
    char driver[96];
    char api[48]; /* with its version */
    bool has_nvml;
};

/* What to draw over a surface. A serial changes whenever its data does, and is never 0. */
struct hud_layer {
    const struct draw_list *list;
    uint64_t list_serial;
    const struct image *backdrop; /* the frozen frame's picture; NULL while the app runs */
    uint64_t backdrop_serial;
    bool may_composite; /* it may be drawn among the app's own commands */
};

/*
 * Unless it says otherwise, each is called on the thread that presents the surface. It has the
 * session's lock, and leaves the API's state as the app had it. One that cannot set the HUD up
 * calls surface_turn_hud_off.
 */
struct surface_ops {
    /*
     * Comes first in a present: wipes off a HUD that an earlier frame left, and reads the size. A
     * size that is costly to read may stay as it is until it is `max_age_ns` old.
     */
    void (*update)(struct surface *surface, int64_t max_age_ns);

    /* Whether draw_hud could draw on this frame without the app noticing. */
    bool (*can_draw_hud)(const struct surface *surface);
    void (*draw_hud)(struct surface *surface, const struct hud_layer *hud);

    /* Draws the backdrop and the HUD, and presents them as no frame. False if the display is gone.
     */
    bool (*present_frozen)(struct surface *surface, const struct hud_layer *hud);

    /* Reads what a person would see, and leaves the app's pixels alone. `hud` may be NULL. */
    bool (*read_pixels)(struct surface *surface, const struct hud_layer *hud, struct image *image,
                        struct error *error);

    /* Before the HUD is drawn: copies the frame, in case no other follows. False if it cannot. */
    bool (*keep_frame)(struct surface *surface);

    /* Frees what keep_frame needs, which takes time. */
    void (*stop_keeping)(struct surface *surface);

    /*
     * On a thread of vhud's, after a keep_frame that succeeded. The picture stays until the
     * surface's next present.
     */
    bool (*read_kept_frame)(struct surface *surface, struct image *image);
    bool (*show_picture)(struct surface *surface, const struct window_picture *picture);

    /* On any thread: the window is left to the app for good. */
    void (*leave_window)(struct surface *surface);

    /* For frames that do not end at a swap: whether this one is in an image of the app's own. */
    bool (*is_offscreen)(const struct surface *surface, bool is_frozen);
    bool (*read_offscreen)(struct surface *surface, struct image *image, struct error *error);

    /* Around a freeze, in which presents must not wait for the display. */
    void (*set_frozen)(struct surface *surface, bool is_frozen);

    /* The refreshes that the app asks each frame to last; 0 for no vsync, or no window. It is slow.
     */
    int (*swap_interval)(struct surface *surface);

    /* At every present, since the app may have set its own interval in between. */
    void (*set_vsync_off)(struct surface *surface, bool is_off);

    /* Without the lock, just after the driver's present, even once the session has ended. */
    void (*end_present)(struct surface *surface, bool has_succeeded);
};

/* The first member of each API's own surface, which zeroes it and sets the first group. */
struct surface {
    /* The API writes these. */
    const struct api_ops *api;
    const struct surface_ops *ops;
    struct native_window native;
    _Atomic int width; /* 0 while it is not known; written without the session's lock too */
    _Atomic int height;
    struct device_identity device; /* under the lock, once the surface has had a frame */
    struct frame_report report;

    /* Both write these. */
    struct sampler sampler;
    bool hud_is_off;

    /* The session writes these. */
    struct frame_clock clock;
    unsigned number; /* from 1, in the order of their first frames */
    struct history history;
    struct input_backend *input;
    bool has_tried_input;

    /* Each is private to the session's part of that name. */
    struct meter *meter;
    struct overlay *overlay;
    struct console *console;
    struct last_frame *last_frame;
};

/* For good. It tells the user why. */
void surface_turn_hud_off(struct surface *surface, const struct error *why);
