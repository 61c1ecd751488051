/*
 * Tracking where the app's pixels go, to tell which draws an experiment must spare. It runs only
 * while one is on or due, and has to warm up: see profiler/persistence.h. None of this raises a GL
 * error.
 */
#pragma once

#include "gl/legacy_draw.h"
#include "profiler/gl/pixel_flow/parts.h"

extern atomic_bool pixel_flow_is_tracking;

static inline bool pixel_flow_is_on(void) {
    return atomic_load_explicit(&pixel_flow_is_tracking, memory_order_relaxed);
}

/* Between frames. Going off forgets all that was learnt. */
void pixel_flow_set_on(bool is_on);

/* Whether it has tracked enough frames to classify any target. */
bool pixel_flow_is_warm(void);

/* Returns how many draws were spared since the last time. */
size_t pixel_flow_end_frame(const void *surface, bool is_first);
void pixel_flow_forget_surface(const void *surface);

enum sparing {
    SPARE_NOTHING,
    SPARE_BACKGROUND, /* the draw may be altered, but the rest of its colour targets may persist */
    SPARE_DRAW,
};

/* Just before the draw. */
enum sparing pixel_flow_add_draw(const struct pixel_flow_window *window, const struct gl_draw *draw,
                                 unsigned experiment_mask);
enum sparing pixel_flow_add_legacy_draw(const struct pixel_flow_window *window,
                                        const struct gl_legacy_draw *legacy_draw,
                                        unsigned experiment_mask);

/* Before display lists that copy pixels or choose another draw buffer. */
void pixel_flow_call_copying_list(const struct pixel_flow_window *window);

/*
 * The rest is called from inject/gl/notes.txt. A framebuffer may be USAGE_BOUND, and `index` is a
 * draw buffer's, or -1 for all. A clear says whether its colour may be altered.
 */
bool pixel_flow_clear(const struct pixel_flow_window *window, GLuint framebuffer, GLbitfield mask,
                      GLint index);
GLbitfield pixel_flow_mask_of_buffer(GLenum buffer);
void pixel_flow_invalidate(const struct pixel_flow_window *window, GLuint framebuffer,
                           GLsizei count, const GLenum *attachments);

struct pixel_flow_blit {
    GLuint read_framebuffer;
    GLuint draw_framebuffer;
    GLint from[4]; /* two corners */
    GLint to[4];
    GLbitfield mask;
};

void pixel_flow_blit(const struct pixel_flow_window *window, const struct pixel_flow_blit *blit);

/* A box of a texture or a renderbuffer. A negative size means all there is. */
struct pixel_flow_box {
    GLenum target; /* matters for a renderbuffer, and for a cube's face */
    GLuint name;
    GLint level;
    GLint x;
    GLint y;
    GLint z;
    GLsizei width;
    GLsizei height;
    GLsizei depth;
};

void pixel_flow_clear_texture(struct pixel_flow_box box);
void pixel_flow_copy_image(struct pixel_flow_box from, struct pixel_flow_box to);

/* From the read framebuffer, at x and y. */
void pixel_flow_copy_to_texture(const struct pixel_flow_window *window, GLint x, GLint y,
                                struct pixel_flow_box to);

/* Anywhere but the app's own memory counts as a buffer. `format` is that of the pixels. */
void pixel_flow_read_pixels(const struct pixel_flow_window *window, GLenum format,
                            bool is_to_buffer);
void pixel_flow_read_texture(GLuint texture, bool is_to_buffer);

/* `groups` are the three counts, or NULL if they are not known. */
void pixel_flow_dispatch(const GLuint *groups);

/* From now on the image can be read unseen. This alone is noted while the tracking is off. */
void pixel_flow_expose(enum gl_object_kind kind, GLuint name);

void pixel_flow_delete(enum gl_object_kind kind, GLuint name);
