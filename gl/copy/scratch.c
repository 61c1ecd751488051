#include "gl/copy/scratch.h"

#include "gl/context.h"
#include "gl/copy/pixels.h"
#include "gl/guard.h"
#include "gl/unpack.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/*
 * GLES binds only immutable storage to an image unit. A desktop texture stays mutable, since
 * gl/own_objects.c may need to empty it. The wrap modes are left for the name's next user.
 */
static void define_texture(const struct gl_level *level, const void *texels) {
    if (!level->format) {
        gl_TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, level->width, level->height, 0, GL_RGBA,
                      GL_UNSIGNED_BYTE, NULL);
    } else if (!texels || gl_has(GL_FEATURE_DESKTOP)) {
        gl_TexImage2D(GL_TEXTURE_2D, 0, (GLint)level->internal_format, level->width, level->height,
                      0, level->format, level->type, texels);
    } else {
        gl_TexStorage2D(GL_TEXTURE_2D, 1, level->internal_format, level->width, level->height);
        gl_TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, level->width, level->height, level->format,
                         level->type, texels);
    }
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static bool define_bound_image(const struct gl_level *level, const void *texels) {
    if (level->target == GL_RENDERBUFFER) {
        gl_RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, level->width, level->height);
        return !gl_guard_failed();
    }
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    define_texture(level, texels);
    gl_unpack_end_plain(&app_unpack);
    return !gl_guard_failed();
}

static struct scratch create(struct gl_level level, const void *texels) {
    assert(gl_guard_is_active());
    enum gl_object_kind kind =
        level.target == GL_RENDERBUFFER ? GL_OBJECT_RENDERBUFFER : GL_OBJECT_TEXTURE;
    struct scratch scratch = {gl_own_hold(GL_HOLDER_SCRATCH, kind, level.target), level};
    if (!scratch_exists(&scratch)) {
        return scratch;
    }
    gl_guard_failed();
    struct gl_object app_image = gl_object_bind(scratch.held.object);
    /* After a failed bind, the app's own image would be defined. */
    bool is_defined = !gl_guard_failed() && define_bound_image(&level, texels);
    gl_object_bind(app_image);
    if (!is_defined) {
        scratch_delete(&scratch);
    }
    return scratch;
}

struct scratch scratch_create(GLenum target, GLsizei width, GLsizei height) {
    assert(target == GL_TEXTURE_2D || target == GL_RENDERBUFFER);
    return create((struct gl_level){.target = target,
                                    .width = width,
                                    .height = height,
                                    .depth = 1,
                                    .internal_format = GL_RGBA8},
                  NULL);
}

static struct gl_level texture_level(const struct gl_format *format, GLsizei width,
                                     GLsizei height) {
    return (struct gl_level){
        .target = GL_TEXTURE_2D,
        .width = width,
        .height = height,
        .depth = 1,
        .internal_format = format->internal_format,
        .format = format->format,
        .type = format->type,
    };
}

struct scratch scratch_create_as(const struct gl_format *format, GLsizei width, GLsizei height) {
    return create(texture_level(format, width, height), NULL);
}

struct scratch scratch_create_filled(GLenum format, GLsizei width, GLsizei height, int byte) {
    const struct gl_format *known = gl_format_find(format);
    assert(known);
    size_t bytes = (size_t)width * (size_t)height * gl_pixel_bytes(known->format, known->type);
    void *texels = malloc(bytes);
    if (!texels) {
        return (struct scratch){0};
    }
    struct scratch scratch =
        create(texture_level(known, width, height), memset(texels, byte, bytes));
    free(texels);
    return scratch;
}

struct scratch scratch_create_bound(struct transfer *transfer, const struct gl_level *size) {
    struct scratch scratch = scratch_create(GL_TEXTURE_2D, size->width, size->height);
    struct attachment image = scratch_image(&scratch);
    if (scratch_exists(&scratch) &&
        !transfer_attach(transfer, GL_FRAMEBUFFER, &image, GL_COLOR_BUFFER_BIT)) {
        scratch_delete(&scratch);
    }
    return scratch;
}

void scratch_delete(struct scratch *scratch) {
    assert(gl_guard_is_active());
    gl_own_release(&scratch->held);
}

/* The framebuffer is gone before the app's next call, so no name that the app picks can meet it. */
bool scratch_run_bound(const struct scratch *scratch, scratch_work *work, void *data) {
    assert(gl_guard_is_active());
    if (!scratch_exists(scratch)) {
        return false;
    }
    struct gl_object target = gl_own_create(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    struct gl_object app_target = gl_object_bind(target);
    GLenum binding = gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    bool is_ready = target.name && gl_bound_name(target.kind, binding) == target.name;
    if (is_ready) {
        struct attachment image = scratch_image(scratch);
        attachment_write(binding, GL_COLOR_ATTACHMENT0, &image);
        is_ready = gl_CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
    }
    if (is_ready) {
        work(data, scratch);
    }
    gl_object_bind(app_target);
    gl_own_delete(target);
    return is_ready;
}

/* Restoring the pack state may name a parameter that the driver lacks, so errors are dropped. */
void scratch_read(const struct scratch *scratch, struct pixels *pixels) {
    assert(gl_guard_is_active());
    struct attachment image = scratch_image(scratch);
    if (scratch_exists(scratch)) {
        pixels_read(pixels, &image, &scratch->level, &(struct error){0});
    }
    gl_guard_failed();
}
