#include "gl/state/attachment.h"

#include "gl/context.h"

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
}

static GLint renderbuffer_integer(GLenum query) {
    GLint value = 0;
    gl_GetRenderbufferParameteriv(GL_RENDERBUFFER, query, &value);
    return value;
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
            .samples = gl_has(GL_FEATURE_ES3) ? renderbuffer_integer(GL_RENDERBUFFER_SAMPLES) : 0,
            .internal_format = renderbuffer_integer(GL_RENDERBUFFER_INTERNAL_FORMAT),
        };
        gl_object_bind(previous);
    } else {
        struct gl_texture_layout layout;
        gl_texture_layout(image->object, &layout);
        const struct gl_level *found = gl_layout_level(&layout, image->face, image->level);
        *level = found ? *found : *level;
        ARRAY_FINISH(&layout.levels);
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

bool attachment_equal(const struct attachment *first, const struct attachment *second) {
    return gl_object_id(first->object) == gl_object_id(second->object) &&
           first->face == second->face && first->level == second->level &&
           first->layer == second->layer;
}
