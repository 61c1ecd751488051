#include "gl/copy/image_copy.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"

static bool has_layers(GLenum target) {
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY ||
           target == GL_TEXTURE_CUBE_MAP_ARRAY || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

/* The calls that can redefine an image of the app go through tracking. */
static void define_bound_image(const struct gl_level *l) {
    GLenum format = l->internal_format;
    if (l->target == GL_RENDERBUFFER && l->samples && !gl_has(GL_FEATURE_ES3)) {
        GL_BY_FEATURE(IMPLICIT_RESOLVE, RenderbufferStorageMultisample)
        (l->target, l->samples, format, l->width, l->height);
    } else if (l->target == GL_RENDERBUFFER && l->samples) {
        gl_RenderbufferStorageMultisample(l->target, l->samples, format, l->width, l->height);
    } else if (l->target == GL_RENDERBUFFER) {
        gl_RenderbufferStorage(l->target, format, l->width, l->height);
    } else if (l->samples && gl_has(GL_FEATURE_DESKTOP) && has_layers(l->target)) {
        gl_TexImage3DMultisample(l->target, l->samples, format, l->width, l->height, l->depth,
                                 true);
    } else if (l->samples && gl_has(GL_FEATURE_DESKTOP)) {
        gl_TexImage2DMultisample(l->target, l->samples, format, l->width, l->height, true);
    } else if (l->target == GL_TEXTURE_1D) {
        gl_TexImage1D(l->target, l->level, (GLint)format, l->width, 0, l->format, l->type, NULL);
    } else if (l->samples && has_layers(l->target)) {
        GL_BY_FEATURE(MULTISAMPLE_ARRAY, TexStorage3DMultisample)
        (l->target, l->samples, format, l->width, l->height, l->depth, true);
    } else if (l->samples) {
        gl_TexStorage2DMultisample(l->target, l->samples, format, l->width, l->height, true);
    } else if (l->compressed_bytes && has_layers(l->target)) {
        GL_FORWARD(CompressedTexImage3D)
        (l->target, l->level, format, l->width, l->height, l->depth, 0, l->compressed_bytes, NULL);
    } else if (l->compressed_bytes) {
        GL_FORWARD(CompressedTexImage2D)
        (l->target, l->level, format, l->width, l->height, 0, l->compressed_bytes, NULL);
    } else if (l->format == GL_NONE && has_layers(l->target)) {
        gl_TexStorage3D(l->target, 1, format, l->width, l->height, l->depth);
    } else if (l->format == GL_NONE) {
        gl_TexStorage2D(l->target, 1, format, l->width, l->height);
    } else if (has_layers(l->target)) {
        GL_FORWARD(TexImage3D)
        (l->target, l->level, (GLint)format, l->width, l->height, l->depth, 0, l->format, l->type,
         NULL);
    } else {
        GL_FORWARD(TexImage2D)
        (l->target, l->level, (GLint)format, l->width, l->height, 0, l->format, l->type, NULL);
    }
}

struct attachment image_create_like(const struct gl_level *level) {
    struct gl_level copy = *level;
    copy.level = 0;
    if (gl_texture_target(level->target) == GL_TEXTURE_CUBE_MAP) {
        copy.target = GL_TEXTURE_2D;
    }
    struct attachment image = {{GL_OBJECT_TEXTURE, 0, copy.target}};
    if (copy.target == GL_RENDERBUFFER) {
        image.object.kind = GL_OBJECT_RENDERBUFFER;
        gl_GenRenderbuffers(1, &image.object.name);
    } else {
        gl_GenTextures(1, &image.object.name);
    }
    struct gl_object previous = gl_object_bind(image.object);
    gl_guard_failed();
    define_bound_image(&copy);
    bool failed = gl_guard_failed();
    if (image.object.kind == GL_OBJECT_TEXTURE && !copy.samples) {
        gl_TexParameteri(copy.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl_TexParameteri(copy.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl_TexParameteri(copy.target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl_TexParameteri(copy.target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    gl_object_bind(previous);
    if (failed) {
        gl_object_delete(image.object);
        image.object.name = 0;
    }
    return image;
}

struct attachment image_create_layers(const struct attachment *image,
                                      const struct gl_level *level) {
    struct gl_level array = *level;
    array.target = level->samples ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_ARRAY;
    array.depth = attachment_layers(image, level).count;
    struct attachment made = image_create_like(&array);
    made.is_layered = image->is_layered;
    made.views = image->views;
    return made;
}

void image_redefine(const struct attachment *image, const struct gl_level *level) {
    /* Storage calls are for vhud's own copies: they would make the app's texture immutable. */
    bool needs_storage = level->samples && gl_current->features.is_es;
    if (level->target == GL_RENDERBUFFER || (level->format && !needs_storage) ||
        level->compressed_bytes) {
        struct gl_object previous = gl_object_bind(image->object);
        define_bound_image(level);
        gl_object_bind(previous);
    }
}

struct filters {
    GLint minify;
    GLint magnify;
};

static struct filters swap_filters(const struct attachment *image, struct filters wanted) {
    GLenum target = image->object.target;
    struct filters previous = wanted;
    if (image->object.kind == GL_OBJECT_TEXTURE) {
        struct gl_object bound = gl_object_bind(image->object);
        gl_GetTexParameteriv(target, GL_TEXTURE_MIN_FILTER, &previous.minify);
        gl_GetTexParameteriv(target, GL_TEXTURE_MAG_FILTER, &previous.magnify);
        gl_TexParameteri(target, GL_TEXTURE_MIN_FILTER, wanted.minify);
        gl_TexParameteri(target, GL_TEXTURE_MAG_FILTER, wanted.magnify);
        gl_object_bind(bound);
    }
    return previous;
}

static GLint first_slice(const struct attachment *image) {
    bool is_cube = image->object.target == GL_TEXTURE_CUBE_MAP;
    return is_cube ? (GLint)(image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : image->layer;
}

static bool copy_directly(const struct attachment *from, const struct attachment *to,
                          const struct gl_level *level) {
    if (!gl_has(GL_FEATURE_COPY_IMAGE) || !from->object.name || !to->object.name) {
        return false;
    }
    /* It refuses an incomplete texture, and one level with the default filter is incomplete. */
    struct filters nearest = {GL_NEAREST, GL_NEAREST};
    struct filters from_filters = swap_filters(from, nearest);
    struct filters to_filters = swap_filters(to, nearest);
    gl_guard_failed();
    gl_CopyImageSubData_type *copy = GL_BY_FEATURE(COPY_IMAGE, CopyImageSubData);
    copy(from->object.name, from->object.target, from->level, 0, 0, first_slice(from),
         to->object.name, to->object.target, to->level, 0, 0, first_slice(to), level->width,
         level->height, level->depth);
    bool copied = !gl_guard_failed();
    swap_filters(to, to_filters);
    swap_filters(from, from_filters);
    return copied;
}

static bool blit_layer(struct transfer *transfer, const struct attachment *from,
                       const struct attachment *to, const struct gl_level *level) {
    GLbitfield aspects = gl_format_aspects(level->internal_format);
    if (!(gl_has(GL_FEATURE_ES3) || gl_has(GL_FEATURE_DESKTOP)) ||
        !transfer_attach(transfer, GL_READ_FRAMEBUFFER, from, aspects) ||
        !transfer_attach(transfer, GL_DRAW_FRAMEBUFFER, to, aspects)) {
        return false;
    }
    gl_guard_failed();
    gl_BlitFramebuffer(0, 0, level->width, level->height, 0, 0, level->width, level->height,
                       aspects, GL_NEAREST);
    return !gl_guard_failed();
}

/* All that GLES 2 offers: colour, into a texture. */
static bool copy_into_texture(struct transfer *transfer, const struct attachment *from,
                              const struct attachment *to, const struct gl_level *level) {
    if (to->object.kind != GL_OBJECT_TEXTURE || has_layers(to->object.target) ||
        !transfer_attach(transfer, GL_FRAMEBUFFER, from, GL_COLOR_BUFFER_BIT)) {
        return false;
    }
    struct gl_object previous = gl_object_bind(to->object);
    gl_guard_failed();
    gl_CopyTexSubImage2D(to->face ? to->face : to->object.target, to->level, 0, 0, 0, 0,
                         level->width, level->height);
    bool copied = !gl_guard_failed();
    gl_object_bind(previous);
    return copied;
}

bool image_copy(struct transfer *transfer, const struct attachment *from,
                const struct attachment *to, const struct gl_level *level) {
    /* Its rows are layers when they are copied. */
    struct gl_level rows = *level;
    if (level->target == GL_TEXTURE_1D_ARRAY) {
        rows.depth = level->height;
        rows.height = 1;
        level = &rows;
    }
    /* NVIDIA's direct copy can miss a texture that the GPU has not used yet. Attaching counts as
     * use. */
    if (gl_has(GL_FEATURE_COPY_IMAGE)) {
        GLbitfield aspects = gl_format_aspects(level->internal_format);
        transfer_attach(transfer, GL_READ_FRAMEBUFFER, from, aspects);
        transfer_attach(transfer, GL_DRAW_FRAMEBUFFER, to, aspects);
    }
    if (copy_directly(from, to, level)) {
        return true;
    }
    struct attachment source = *from;
    struct attachment destination = *to;
    for (GLsizei i = 0; i < level->depth; i++) {
        if (!blit_layer(transfer, &source, &destination, level) &&
            !copy_into_texture(transfer, &source, &destination, level)) {
            return false;
        }
        source.layer++;
        destination.layer++;
    }
    return true;
}

struct attachment image_clone(struct transfer *transfer, const struct attachment *image,
                              const struct gl_level *level) {
    struct attachment copy = image_create_like(level);
    if (copy.object.name && !image_copy(transfer, image, &copy, level)) {
        gl_object_delete(copy.object);
        copy.object.name = 0;
    }
    return copy;
}

struct attachment image_flatten(struct transfer *transfer, const struct attachment *image,
                                const struct gl_level *level) {
    struct gl_level plain = *level;
    plain.target = GL_TEXTURE_2D;
    plain.depth = 1;
    plain.samples = 0;
    return image_clone(transfer, image, &plain);
}

size_t image_bytes(const struct gl_level *level) {
    const struct gl_format *format = gl_format_find(level->internal_format);
    size_t pixel_bytes = format ? gl_pixel_bytes(format->format, format->type) : 1;
    return pixel_bytes * (size_t)level->width * (size_t)level->height * (size_t)level->depth *
           (size_t)MAX_OF(level->samples, 1);
}
