#include "render/gl/window_format.h"

static bool is_float(const struct gl_features *features) {
    bool has_back = features->is_es || gl_get_integer(GL_DOUBLEBUFFER);
    GLenum buffer = features->is_es ? GL_BACK : has_back ? GL_BACK_LEFT : GL_FRONT_LEFT;
    GLint type = GL_NONE;
    gl_GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, buffer,
                                           GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
    return type != GL_UNSIGNED_NORMALIZED;
}

GLenum window_format(const struct gl_features *features, GLint green_bits, bool has_alpha,
                     bool is_srgb) {
    /* GLES always converts, and decodes the copy as it does the surface. */
    if (is_srgb && features->is_es) {
        return GL_SRGB8_ALPHA8;
    }
    switch (green_bits) {
    case 4:
        return GL_RGBA4;
    case 5:
        return GL_RGB5_A1;
    case 6:
        return has_alpha ? GL_RGBA8 : GL_RGB565;
    case 8:
        return has_alpha ? GL_RGBA8 : GL_RGB8;
    case 10:
        return GL_RGB10_A2;
    case 11:
        return GL_R11F_G11F_B10F;
    case 16:
        return is_float(features) ? GL_RGBA16F : GL_RGBA16;
    case 32:
        return GL_RGBA32F;
    default:
        return GL_NONE;
    }
}
