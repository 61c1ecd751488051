/* A colour image of vhud's own in the app's context, to draw to and read back. */
#pragma once

#include "base/pixels.h"
#include "gl/copy/transfer.h"
#include "gl/formats.h"
#include "gl/own_objects.h"

/* A zeroed one has no image. So has one that the driver refused, or that has been revoked. */
struct scratch {
    struct gl_held held;
    struct gl_level level;
};

/* RGBA8, with undefined contents. `target` is GL_TEXTURE_2D or GL_RENDERBUFFER. */
struct scratch scratch_create(GLenum target, GLsizei width, GLsizei height);

/* A texture of that format, with undefined contents. */
struct scratch scratch_create_as(const struct gl_format *format, GLsizei width, GLsizei height);

/* A texture for an image unit, in a format that gl/formats.h knows. Every byte of it is `byte`. */
struct scratch scratch_create_filled(GLenum format, GLsizei width, GLsizei height, int byte);

/* Inside a transfer: a new RGBA8 texture of the size of `size`, bound for drawing and reading. */
struct scratch scratch_create_bound(struct transfer *transfer, const struct gl_level *size);

void scratch_delete(struct scratch *scratch);

static inline bool scratch_exists(const struct scratch *scratch) {
    return gl_own_name(&scratch->held) != 0;
}

static inline struct attachment scratch_image(const struct scratch *scratch) {
    return (struct attachment){scratch->held.object};
}

typedef void scratch_work(void *data, const struct scratch *scratch);

/*
 * Runs `work` with the image as the only attachment of the draw framebuffer, and all other state as
 * the app has it. False if the driver cannot draw to it.
 */
bool scratch_run_bound(const struct scratch *scratch, scratch_work *work, void *data);

/* The pixels have no data if it fails. It leaves no error behind. */
void scratch_read(const struct scratch *scratch, struct pixels *pixels);
