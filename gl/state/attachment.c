#include "gl/state/attachment.h"

#include "gl/ask_textures.h"
#include "gl/context.h"
#include "gl/multiview.h"

#include <string.h>

static GLuint color_count(void) {
    return gl_has(GL_FEATURE_DRAW_BUFFERS) ? (GLuint)gl_get_integer(GL_MAX_COLOR_ATTACHMENTS) : 1;
}

GLuint attachment_count(void) {
    return color_count() + 2;
}

GLenum attachment_point(GLuint index) {
    GLuint colors = color_count();
    if (index < colors) {
        return GL_COLOR_ATTACHMENT0 + index;
    }
    return index == colors ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
}

static GLint attachment_integer(GLenum binding, GLenum point, GLenum query) {
    GLint value = 0;
    gl_GetFramebufferAttachmentParameteriv(binding, point, query, &value);
    return value;
}

/* That extension has enums of its own. */
static bool resolves_by_img(void) {
    return gl_has(GL_FEATURE_IMPLICIT_RESOLVE) &&
           strcmp(gl_current->features.suffix[GL_FEATURE_IMPLICIT_RESOLVE], "IMG") == 0;
}

static void read_extensions(struct attachment *image, GLenum binding, GLenum point) {
    if (gl_has(GL_FEATURE_IMPLICIT_RESOLVE)) {
        image->samples =
            attachment_integer(binding, point,
                               resolves_by_img() ? GL_TEXTURE_SAMPLES_IMG
                                                 : GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT);
    }
    image->views = gl_attached_views(binding, point);
    if (image->views) {
        image->is_layered = false;
        image->layer = attachment_integer(binding, point,
                                          GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR);
    }
}

struct attachment attachment_read(GLenum binding, GLenum point) {
    GLint type = attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    struct attachment image = {{GL_OBJECT_RENDERBUFFER, 0, GL_RENDERBUFFER}};
    if (type != GL_TEXTURE && type != GL_RENDERBUFFER) {
        return image;
    }
    image.object.name = attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_RENDERBUFFER) {
        return image;
    }
    image.object.kind = GL_OBJECT_TEXTURE;
    image.level = attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    image.face =
        attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    if (gl_has(GL_FEATURE_ES3)) {
        image.layer = attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    }
    if (gl_has(GL_FEATURE_GEOMETRY)) {
        image.is_layered = attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED);
    }
    read_extensions(&image, binding, point);
    image.object.target = gl_texture_target_of(image.object.name);
    if (image.object.target == GL_NONE) {
        image.object.target = image.face ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    }
    if (image.object.target == GL_TEXTURE_CUBE_MAP && !image.face) {
        image.face = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    }
    return image;
}

void attachment_write(GLenum binding, GLenum point, const struct attachment *image) {
    GLuint name = image->object.name;
    GLenum target = image->object.target;
    if (!name || image->object.kind == GL_OBJECT_RENDERBUFFER) {
        gl_FramebufferRenderbuffer(binding, point, GL_RENDERBUFFER, name);
    } else if (image->views && image->samples) {
        gl_FramebufferTextureMultisampleMultiviewOVR(binding, point, name, image->level,
                                                     image->samples, image->layer, image->views);
    } else if (image->views) {
        gl_FramebufferTextureMultiviewOVR(binding, point, name, image->level, image->layer,
                                          image->views);
    } else if (image->samples && (target == GL_TEXTURE_2D || image->face)) {
        gl_FramebufferTexture2DMultisampleEXT_type *attach =
            resolves_by_img() ? gl_FramebufferTexture2DMultisampleIMG
                              : gl_FramebufferTexture2DMultisampleEXT;
        attach(binding, point, image->face ? image->face : target, name, image->level,
               image->samples);
    } else if (image->is_layered) {
        GL_BY_FEATURE(GEOMETRY, FramebufferTexture)(binding, point, name, image->level);
    } else if (target == GL_TEXTURE_CUBE_MAP) {
        gl_FramebufferTexture2D(binding, point, image->face, name, image->level);
    } else if (target == GL_TEXTURE_1D) {
        gl_FramebufferTexture1D(binding, point, target, name, image->level);
    } else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_2D_MULTISAMPLE ||
               target == GL_TEXTURE_RECTANGLE) {
        gl_FramebufferTexture2D(binding, point, target, name, image->level);
    } else {
        gl_FramebufferTextureLayer(binding, point, name, image->level, image->layer);
    }
    if (attachment_has_layers(image)) {
        gl_multiview_note_attach(binding, name, image->views > 0);
    }
}

struct layer_range attachment_layers(const struct attachment *image, const struct gl_level *level) {
    const GLsizei cube_faces = 6;
    if (image->is_layered) {
        return (struct layer_range){0, image->face ? cube_faces : level->depth};
    }
    GLint face = (GLint)(image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    return (struct layer_range){image->face ? face : image->layer, image->views ? image->views : 1};
}

struct attachment attachment_at_layer(const struct attachment *image, GLint layer) {
    if (image->face) {
        return (struct attachment){image->object, GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer,
                                   image->level};
    }
    return (struct attachment){image->object, GL_NONE, image->level, layer};
}

static GLint renderbuffer_integer(GLenum query) {
    GLint value = 0;
    gl_GetRenderbufferParameteriv(GL_RENDERBUFFER, query, &value);
    return value;
}

static GLint renderbuffer_samples(void) {
    if (!gl_has(GL_FEATURE_ES3) && resolves_by_img()) {
        return renderbuffer_integer(GL_RENDERBUFFER_SAMPLES_IMG);
    }
    bool can_have_any = gl_has(GL_FEATURE_ES3) || gl_has(GL_FEATURE_IMPLICIT_RESOLVE);
    return can_have_any ? renderbuffer_integer(GL_RENDERBUFFER_SAMPLES) : 0;
}

bool attachment_level(const struct attachment *image, struct gl_level *level) {
    *level = (struct gl_level){0};
    if (image->object.kind == GL_OBJECT_RENDERBUFFER) {
        struct gl_object previous = gl_object_bind(image->object);
        *level = (struct gl_level){
            .target = GL_RENDERBUFFER,
            .width = renderbuffer_integer(GL_RENDERBUFFER_WIDTH),
            .height = renderbuffer_integer(GL_RENDERBUFFER_HEIGHT),
            .depth = 1,
            .samples = renderbuffer_samples(),
            .internal_format = renderbuffer_integer(GL_RENDERBUFFER_INTERNAL_FORMAT),
        };
        gl_object_bind(previous);
        gl_ask_sized_format(image->object, level);
    } else {
        struct gl_texture_layout layout;
        gl_texture_layout(image->object, &layout);
        const struct gl_level *found = gl_layout_level(&layout, image->face, image->level);
        *level = found ? *found : *level;
        ARRAY_FINISH(&layout.levels);
    }
    if (level->target == GL_TEXTURE_1D_ARRAY) {
        level->depth = level->height;
        level->height = 1;
    }
    return level->width > 0 && level->height > 0;
}

/* A core profile has dropped the plain queries. */
GLint attachment_bits(GLenum plain_query) {
    static const struct {
        GLenum plain;
        GLenum of_window;
        GLenum of_object;
        GLenum size;
    } channels[] = {
        {GL_RED_BITS, GL_BACK_LEFT, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE},
        {GL_GREEN_BITS, GL_BACK_LEFT, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE},
        {GL_ALPHA_BITS, GL_BACK_LEFT, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE},
        {GL_DEPTH_BITS, GL_DEPTH, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE},
        {GL_STENCIL_BITS, GL_STENCIL, GL_STENCIL_ATTACHMENT,
         GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE},
    };
    bool is_core = gl_has(GL_FEATURE_DESKTOP) && !gl_has(GL_FEATURE_FIXED_FUNCTION);
    for (size_t i = 0; is_core && i < COUNT_OF(channels); i++) {
        if (channels[i].plain == plain_query) {
            bool is_window = gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
            return attachment_integer(GL_FRAMEBUFFER,
                                      is_window ? channels[i].of_window : channels[i].of_object,
                                      channels[i].size);
        }
    }
    return gl_get_integer(plain_query);
}

static bool has_float_depth(void) {
    GLenum point = gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
    return attachment_integer(GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) ==
           GL_FLOAT;
}

GLenum attachment_depth_format(void) {
    bool has_stencil = attachment_bits(GL_STENCIL_BITS) > 0;
    switch (attachment_bits(GL_DEPTH_BITS)) {
    case 0:
        return has_stencil ? GL_STENCIL_INDEX8 : 0;
    case 16:
        return has_stencil ? 0 : GL_DEPTH_COMPONENT16;
    case 24:
        return has_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
    case 32:
        if (has_stencil) {
            return GL_DEPTH32F_STENCIL8;
        }
        return gl_has(GL_FEATURE_ES3) && has_float_depth() ? GL_DEPTH_COMPONENT32F
                                                           : GL_DEPTH_COMPONENT32;
    default:
        return 0;
    }
}

/* The extension's own functions are for contexts that lack the core ones. */
bool attachment_is_flipped(void) {
    GLint is_flipped = false;
    if (gl_has(GL_FEATURE_FLIP_Y) && gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING)) {
        (gl_has(GL_FEATURE_ES31) ? gl_GetFramebufferParameteriv : gl_GetFramebufferParameterivMESA)(
            GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, &is_flipped);
    }
    return is_flipped;
}

void attachment_set_flipped(bool is_flipped) {
    if (gl_has(GL_FEATURE_FLIP_Y)) {
        (gl_has(GL_FEATURE_ES31) ? gl_FramebufferParameteri : gl_FramebufferParameteriMESA)(
            GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, is_flipped);
    }
}

bool attachment_equal(const struct attachment *first, const struct attachment *second) {
    return gl_object_id(first->object) == gl_object_id(second->object) &&
           first->face == second->face && first->level == second->level &&
           first->layer == second->layer && first->is_layered == second->is_layered &&
           first->views == second->views;
}
