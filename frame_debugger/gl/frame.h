/* A captured frame: its calls, and everything they change as it was before and after. */
#pragma once

#include "base/arena.h"
#include "base/id_map.h"
#include "frame_debugger/frame_ops.h"
#include "frame_debugger/gl/snapshot/object.h"
#include "frame_debugger/gl/snapshot/window.h"
#include "gl/guard.h"
#include "gl/legacy_draw.h"
#include "gl/state/attribute.h"

struct frame_call {
    void (*replay)(const void *data); /* NULL for a call that is only listed */
    const void *data;
    uint16_t command; /* GL_ID_COUNT for a step of vhud's own */
    uint16_t error;   /* that it raised for the app */
    unsigned repeats : 31;
    bool is_upload : 1;          /* of a step of vhud's own */
    const struct origin *origin; /* of a call with an error; may be NULL */
};

/* Of what capture_copy returned. */
static inline size_t frame_copy_size(const void *copy) {
    return ((const size_t *)copy)[-1];
}

/* What a draw's event holds. */
struct frame_draw {
    struct gl_draw as_called; /* first, since its call points here */
    struct gl_draw draw;      /* for a legacy draw, only what glBegin and glEnd tell */
    bool is_legacy_draw;
    struct gl_legacy_draw legacy;
    size_t array_count;
    const struct frame_client_array {
        struct attribute app;
        const void *copy; /* where vertex 0 would be */
    } * arrays;
};

/* How the frame uses a depth or stencil buffer of which there is no copy. */
struct frame_uncopied {
    struct region cleared;
    bool reads_earlier_frame;
    bool is_written;
};

/* A debug group. */
struct frame_group {
    const char *name;
    const char *path;
    const struct frame_group *outer;
};

/*
 * A context that is bound to a surface, as by eglMakeCurrent. A frame has a binding for each pair
 * that the app makes current. The first binding of each context keeps that context's state, and the
 * first of each surface keeps its pixels.
 */
struct frame_binding {
    struct gl_binding app;            /* the window system's handles, as the app bound them */
    struct gl_binding native;         /* as a replay does */
    const struct gl_context *context; /* likewise */
    unsigned app_context;             /* its number */
    const struct gl_share_group *share_group;
    const void *surface;
    size_t number;
    struct frame_binding *first_of_context;
    struct frame_binding *first_of_share_group;
    struct frame_binding *first_of_surface;
    const struct frame_group *group; /* the innermost open one, while it is captured */
    bool has_released_objects;

    /* Of a context that only workers use. See capture/stand_ins.c. */
    struct gl_binding stand_in; /* as it was made; zeroed for none */
    bool lacks_surface;
    bool uses_surface;
    bool has_own_surface; /* replays draw to a pbuffer, and leave the app's surface alone */
    bool has_deleted_container;
    bool endangers_stand_in;
    size_t copies_at_rebind; /* of textures, in the whole capture */

    state_set state_before;
    state_set state_after;
    GLint attribute_depth;
    GLint client_attribute_depth;
    struct gl_guard guard;
    bool is_guarded;

    struct window_config window;
    unsigned drawn_buffers; /* see window_drawn_buffers */
    struct window_snapshot window_before;
    struct window_snapshot window_after;
    bool has_cleared_color; /* all of the window's */
    struct frame_uncopied uncopied[2];
};

static inline bool frame_has_stand_in(const struct frame_binding *binding) {
    return binding->stand_in.make_current != NULL;
}

void frame_destroy_stand_in(struct frame_binding *binding);

struct frame_object {
    struct gl_object object;
    const struct frame_binding *binding; /* under which its name is valid */
    struct snapshot before;
    struct snapshot after;
    struct snapshot blank; /* of a container in a stand-in: its state when new */
    struct frame_uncopied uncopied[2];
    const char *label; /* NULL until it has been asked for */
    GLuint substitute; /* see frame_debugger/gl/substitutes.h; 0 for none */
    bool has_existed;
    bool is_deleted;     /* by the app; the driver is told when the frame is destroyed */
    bool is_respecified; /* a replay gives it new storage */
    bool is_rendered;    /* the GPU writes to it */
    bool is_undefined;   /* GL leaves some of its contents undefined, so a replay may differ */

    /* Of a buffer */
    bool is_read_mapped;        /* a call read what the app had put in a persistent map */
    bool is_rewritten;          /* after such a call */
    bool is_resized;            /* at some point, as far as a frame with workers follows that */
    bool has_untracked_binding; /* at a point that the tables of state lack */

    /* Of a transform feedback */
    bool is_active;
    bool has_captured;
    bool has_old_count; /* a draw took its vertex count from an earlier frame */
};

/* Whether it is a container that replays have their own copy of. */
static inline bool frame_is_in_stand_in(const struct frame_object *entry) {
    return frame_has_stand_in(entry->binding) && !gl_object_is_shared(entry->object.kind);
}

struct frame_image {
    struct attachment attachment; /* named 0 for the window */
    struct gl_level level;
    const struct frame_binding *binding;
    GLenum point; /* where it is attached; the window's images count as attached too */
};

/* The images of one target: colours, then depth, then stencil. */
struct frame_attachments {
    struct frame_image images[FRAME_MAX_ATTACHMENTS];
    size_t count;
    size_t main_image; /* the index of the first colour that is drawn to, or else the depth */
};

/* The window's images in the context that is current. */
struct frame_attachments frame_window_attachments(const struct frame_binding *binding);

static inline int frame_attachment_at(GLenum point) {
    return point == GL_DEPTH_ATTACHMENT     ? FRAME_DEPTH_ATTACHMENT
           : point == GL_STENCIL_ATTACHMENT ? FRAME_STENCIL_ATTACHMENT
                                            : (int)(point - GL_COLOR_ATTACHMENT0);
}

bool frame_image_equal(const struct frame_image *first, const struct frame_image *second);

static inline struct layer_range frame_image_layers(const struct frame_image *image) {
    return attachment_layers(&image->attachment, &image->level);
}

/* One of the image's attached layers on its own: that one, or else the nearest. */
struct frame_image frame_image_at_layer(const struct frame_image *image, GLint layer);

struct frame {
    struct captured_frame base;
    struct arena arena;
    ARRAY(struct frame_call) calls;
    ARRAY(struct frame_attachments) target_images; /* beside summary.targets */
    ARRAY(struct frame_image) color_images;        /* every one rendered to, bar the windows */
    ARRAY(struct frame_binding *) bindings;
    const struct frame_binding *last_binding; /* current at the frame's end */
    bool has_guards;                          /* between frame_begin_guards and frame_end_guards */
    bool has_stand_ins;
    bool renders_conditionally;
    bool pauses_feedback;
    ARRAY(struct frame_object *) objects;
    struct id_map objects_by_id;
    ARRAY(const struct frame_object *) substituted;
};

static inline struct frame *gl_frame_of(const struct captured_frame *base) {
    return (struct frame *)base;
}

/* Each makes it current. False if the window system refuses. */
bool frame_make_current(const struct frame_binding *binding);
bool frame_make_native_current(const struct gl_binding *native);

/* Names are a share group's, but those of containers are a context's own. */
uint64_t frame_object_id(const struct frame_binding *binding, struct gl_object object);
struct frame_object *frame_find_object(const struct frame *frame,
                                       const struct frame_binding *binding,
                                       struct gl_object object);

/* A guard on each of its contexts, for as long as the frame is replayed. */
void frame_begin_guards(struct frame *frame);
void frame_end_guards(struct frame *frame);

/* Deletes vhud's copies and what the app deleted. Leaves current what was. */
void frame_release_objects(struct frame *frame);

/* The same for those alone that the current context can reach, which is all that a worker may do.
 */
void frame_release_objects_here(struct frame *frame);

/* Also releases the objects. */
void frame_destroy(struct frame *frame);
