/* One of the app's EGL or GLX surfaces. */
#pragma once

#include "gl/feedback.h"
#include "inject/api/surface.h"
#include "render/gl/composite.h"
#include "render/gl/cover.h"
#include "render/gl/renderer.h"

#include <pthread.h>

struct gl_surface;

enum hud_entry {
    HUD_ENTERED,
    HUD_SKIPPED, /* another thread keeps the display */
    HUD_REFUSED,
};

/* What EGL and GLX each do in their own way. */
struct window_system_ops {
    /* Sets the size, `keeps_contents` and `is_single_buffered`. */
    void (*refresh)(struct gl_surface *surface);
    /* Makes vhud's own context current on the surface, and then the app's again. */
    enum hud_entry (*enter_hud_context)(struct gl_surface *surface, bool may_skip,
                                        struct error *error);
    void (*leave_hud_context)(struct gl_surface *surface);
    /*
     * Whether the second can work. That makes vhud's context current with no surface, on a thread
     * of vhud's, or releases it. It asks the display server nothing.
     */
    bool (*has_surfaceless_contexts)(struct gl_surface *surface);
    bool (*bind_without_surface)(struct gl_surface *surface, bool is_bound);
    /* While the display is still open. */
    void (*drop_hud_context)(struct gl_surface *surface);
    /* Presents from vhud's context, which counts as no frame. */
    bool (*swap)(struct gl_surface *surface);
    void (*set_frozen)(struct gl_surface *surface, bool is_frozen);
    /* For a current window: the app's own, even while vhud has vsync off. */
    int (*swap_interval)(struct gl_surface *surface);
    /* For a current window. It is called at every present while vsync is to stay off. */
    void (*set_vsync_off)(struct gl_surface *surface, bool is_off);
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

/* See overlay.h. The serials are those of the hud_layer's data that each painter holds. */
struct gl_overlay {
    pthread_mutex_t context_lock; /* held while vhud's context is current */
    struct renderer *renderer;
    uint64_t renderer_serial;
    uint64_t backdrop_serial;
    struct composite composite;
    uint64_t composite_serial;
    bool is_composite_refused; /* for that list */
    struct gl_feedback_pause feedback;
    int64_t quickest_ns[2]; /* to draw a new list, and the same one again */
    bool cannot_save;       /* the surface's pixels could not be put back exactly */
};

/* See kept_frame.h. */
struct kept_frame {
    struct cover copy;
    struct cover_format format;
    bool is_set_up;
    bool is_refused; /* by the driver, for good */
    int64_t quickest_ns;
    struct painter *painter;
    bool is_painted;
};

struct gl_surface {
    struct surface base;
    const struct window_system_ops *window_system;
    bool is_srgb;
    bool keeps_contents; /* the app sees its pixels again after a present */
    bool is_single_buffered;
    bool has_unseen_front; /* a swap fills a front buffer that only the app reads: a GLX pbuffer */
    bool discards_damage_region; /* its pixels are undefined: partial update without buffer age */
    bool has_native_fence;       /* the app has made one in this frame */
    bool vsync_is_off;           /* by vhud */
    int64_t refreshed_ns;
    unsigned identified_by; /* the number of the context that `base.device` describes */
    struct frame_plan plan; /* of the frame under way */
    struct surface_tally tally;
    struct damage damage;
    struct gl_overlay overlay;
    struct kept_frame kept;
};

static inline struct gl_surface *gl_surface_of(const struct surface *base) {
    return (struct gl_surface *)base;
}

/* What the app draws to on this thread, or NULL. */
extern THREAD_LOCAL struct gl_surface *gl_surface_current;

/* For a zeroed surface. */
void gl_surface_init(struct gl_surface *surface, const struct window_system_ops *window_system);
void gl_surface_finish(struct gl_surface *surface);

/* Describes the current context in `base.device`. */
void gl_surface_identify(struct gl_surface *surface);

/* Once the context that goes with it is current. */
void gl_surface_set_current(struct gl_surface *surface);

/* Stands in where a context has no surface. It has no size, and shows no HUD. */
struct gl_surface *gl_surface_placeholder(void);
