/*
 * Following where the app's pixels go, to tell which draws an experiment must spare. It runs only
 * while one is on or due, and has to warm up: see redraws.h. None of this raises a GL error.
 */
#pragma once

#include "gl/legacy_draw.h"
#include "profiler/gl/lasting/parts.h"

extern atomic_bool lasting_follows;

static inline bool lasting_is_on(void) {
    return atomic_load_explicit(&lasting_follows, memory_order_relaxed);
}

/* Between frames. Going off forgets all that was learnt. */
void lasting_switch(bool is_on);

/* Whether it has followed enough frames to judge any target. */
bool lasting_is_warm(void);

/* Returns how many draws were spared since the last time. */
size_t lasting_end_frame(const void *surface, bool is_first);
void lasting_forget_surface(const void *surface);

enum sparing {
    SPARE_NOTHING,
    SPARE_BACKGROUND, /* the draw may be altered, but the rest of its colour targets may last */
    SPARE_DRAW,
};

/* Just before the draw. */
enum sparing lasting_add_draw(const struct lasting_window *window, const struct gl_draw *draw,
                              unsigned experiment_mask);
enum sparing lasting_add_legacy_draw(const struct lasting_window *window,
                                     const struct gl_legacy_draw *shape, unsigned experiment_mask);

/* Before display lists that copy pixels or choose another draw buffer. */
void lasting_call_copying_list(const struct lasting_window *window);

/*
 * The rest is called from inject/gl/notes.txt. A framebuffer may be USAGE_BOUND, and `index` is a
 * draw buffer's, or -1 for all. A clear says whether its colour may be altered.
 */
bool lasting_clear(const struct lasting_window *window, GLuint framebuffer, GLbitfield mask,
                   GLint index);
GLbitfield lasting_mask_of_buffer(GLenum buffer);
void lasting_invalidate(const struct lasting_window *window, GLuint framebuffer, GLsizei count,
                        const GLenum *attachments);

struct lasting_blit {
    GLuint read_framebuffer;
    GLuint draw_framebuffer;
    GLint from[4]; /* two corners */
    GLint to[4];
    GLbitfield mask;
};

void lasting_blit(const struct lasting_window *window, const struct lasting_blit *blit);

/* A box of a texture or a renderbuffer. A negative size means all there is. */
struct lasting_box {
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

void lasting_clear_texture(struct lasting_box box);
void lasting_copy_image(struct lasting_box from, struct lasting_box to);

/* From the read framebuffer, at x and y. */
void lasting_copy_to_texture(const struct lasting_window *window, GLint x, GLint y,
                             struct lasting_box to);

/* Anywhere but the app's own memory counts as a buffer. `format` is that of the pixels. */
void lasting_read_pixels(const struct lasting_window *window, GLenum format, bool is_to_buffer);
void lasting_read_texture(GLuint texture, bool is_to_buffer);

/* `groups` are the three counts, or NULL if they are not known. */
void lasting_dispatch(const GLuint *groups);

/* From now on the image can be read unseen. This alone is noted while nothing is followed. */
void lasting_expose(enum gl_object_kind kind, GLuint name);

void lasting_delete(enum gl_object_kind kind, GLuint name);
