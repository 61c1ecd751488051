/* A recorded frame: its calls, and everything they change as it was before and after. */
#pragma once

#include "base/arena.h"
#include "base/id_map.h"
#include "frame_debugger/snapshot/version.h"
#include "frame_debugger/snapshot/window.h"
#include "frame_debugger/state/attribute.h"
#include "frame_debugger/summary.h"
#include "gl/draw.h"

struct frame_call {
    void (*replay)(const void *data);
    const void *data;
};

/* The data of a draw's call. */
struct frame_draw {
    struct gl_draw draw;
    size_t array_count;
    const struct frame_client_array {
        struct attribute app;
        const void *copy; /* where vertex 0 would be */
    } * arrays;
};

struct frame_object {
    struct gl_object object;
    struct version before;
    struct version after;
    bool is_deleted;   /* by the app; the driver is told when the frame is destroyed */
    bool is_rendered;  /* the GPU writes to it */
    bool is_undefined; /* GL leaves some of its contents undefined, so a replay may differ */
};

struct frame_image {
    struct attachment attachment; /* named 0 for the window */
    struct gl_level level;
};

struct frame {
    struct frame_summary summary;
    struct arena arena;
    ARRAY(struct frame_call) calls;
    ARRAY(struct frame_image) target_images; /* beside summary.targets */
    ARRAY(struct frame_image) color_images;  /* every one rendered to, bar the window */

    state_set context_before;
    state_set context_after;
    struct window_shape window;
    struct window_version window_before;
    struct window_version window_after;
    ARRAY(struct frame_object *) objects;
    struct id_map objects_by_id;
};

struct frame_object *frame_find_object(const struct frame *frame, struct gl_object object);

/* Deletes vhud's copies and what the app deleted. Call inside a guard, or with no context. */
void frame_release_objects(struct frame *frame);

/* Also releases the objects. */
void frame_destroy(struct frame *frame);
