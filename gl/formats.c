#include "gl/formats.h"

#include "base/array.h"
#include "base/number.h"

#include <string.h>

static const struct gl_format formats[] = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_R8_SNORM, GL_RED, GL_BYTE},
    {GL_R16F, GL_RED, GL_HALF_FLOAT},
    {GL_R32F, GL_RED, GL_FLOAT},
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {GL_R8I, GL_RED_INTEGER, GL_BYTE},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {GL_R32I, GL_RED_INTEGER, GL_INT},
    {GL_R16, GL_RED, GL_UNSIGNED_SHORT},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_RG8_SNORM, GL_RG, GL_BYTE},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT},
    {GL_RG32F, GL_RG, GL_FLOAT},
    {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RG16I, GL_RG_INTEGER, GL_SHORT},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    {GL_RG32I, GL_RG_INTEGER, GL_INT},
    {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGB8_SNORM, GL_RGB, GL_BYTE},
    {GL_RGB16F, GL_RGB, GL_HALF_FLOAT},
    {GL_RGB32F, GL_RGB, GL_FLOAT},
    {GL_RGB8UI, GL_RGB_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGB8I, GL_RGB_INTEGER, GL_BYTE},
    {GL_RGB16UI, GL_RGB_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGB16I, GL_RGB_INTEGER, GL_SHORT},
    {GL_RGB32UI, GL_RGB_INTEGER, GL_UNSIGNED_INT},
    {GL_RGB32I, GL_RGB_INTEGER, GL_INT},
    {GL_RGB16, GL_RGB, GL_UNSIGNED_SHORT},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
    {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},
    {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    {GL_RED, GL_RED, GL_UNSIGNED_BYTE},
    {GL_RG, GL_RG, GL_UNSIGNED_BYTE},
    {GL_RGB, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE},
    {GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
    {GL_BGRA, GL_BGRA, GL_UNSIGNED_BYTE},
    {GL_BGRA8_EXT, GL_BGRA, GL_UNSIGNED_BYTE},
    {GL_SRGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},
    {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    {GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE},
};

static const struct type {
    GLenum type;
    size_t bytes;
    bool is_packed;
} types[] = {
    {GL_BYTE, 1},
    {GL_UNSIGNED_BYTE, 1},
    {GL_SHORT, 2},
    {GL_UNSIGNED_SHORT, 2},
    {GL_HALF_FLOAT, 2},
    {GL_HALF_FLOAT_OES, 2},
    {GL_INT, 4},
    {GL_UNSIGNED_INT, 4},
    {GL_FIXED, 4},
    {GL_FLOAT, 4},
    {GL_DOUBLE, 8},
    {GL_INT64_ARB, 8},
    {GL_2_BYTES, 2},
    {GL_3_BYTES, 3},
    {GL_4_BYTES, 4},
    {GL_UNSIGNED_SHORT_5_6_5, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, true},
    {GL_UNSIGNED_BYTE_3_3_2, 1, true},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, true},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, true},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, true},
    {GL_UNSIGNED_INT_8_8_8_8, 4, true},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, true},
    {GL_UNSIGNED_INT_10_10_10_2, 4, true},
    {GL_INT_2_10_10_10_REV, 4, true},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, true},
    {GL_UNSIGNED_INT_24_8, 4, true},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, true},
};

static const struct {
    GLenum format;
    size_t components;
} layouts[] = {
    {GL_RED, 1},
    {GL_RED_INTEGER, 1},
    {GL_ALPHA, 1},
    {GL_LUMINANCE, 1},
    {GL_DEPTH_COMPONENT, 1},
    {GL_STENCIL_INDEX, 1},
    {GL_RG, 2},
    {GL_RG_INTEGER, 2},
    {GL_LUMINANCE_ALPHA, 2},
    {GL_DEPTH_STENCIL, 2},
    {GL_RGB, 3},
    {GL_RGB_INTEGER, 3},
    {GL_SRGB, 3},
    {GL_RGBA, 4},
    {GL_RGBA_INTEGER, 4},
    {GL_BGRA, 4},
    {GL_SRGB_ALPHA, 4},
    {GL_GREEN, 1},
    {GL_BLUE, 1},
    {GL_BGR, 3},
    {GL_BGR_INTEGER, 3},
    {GL_BGRA_INTEGER, 4},
    {GL_COLOR_INDEX, 1},
    {GL_GREEN_INTEGER, 1},
    {GL_BLUE_INTEGER, 1},
    {GL_ALPHA_INTEGER, 1},
    {GL_LUMINANCE_INTEGER_EXT, 1},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, 2},
    {GL_ABGR_EXT, 4},
};

const struct gl_format *gl_format_find(GLenum internal_format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].internal_format == internal_format) {
            return &formats[i];
        }
    }
    return NULL;
}

GLbitfield gl_format_aspects(GLenum internal_format) {
    const struct gl_format *format = gl_format_find(internal_format);
    switch (format ? format->format : GL_NONE) {
    case GL_DEPTH_COMPONENT:
        return GL_DEPTH_BUFFER_BIT;
    case GL_STENCIL_INDEX:
        return GL_STENCIL_BUFFER_BIT;
    case GL_DEPTH_STENCIL:
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    default:
        return GL_COLOR_BUFFER_BIT;
    }
}

size_t gl_element_bytes(GLenum type, size_t components) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].type == type) {
            return types[i].bytes * (types[i].is_packed      ? 1
                                     : components == GL_BGRA ? 4
                                                             : components);
        }
    }
    return 0;
}

size_t gl_type_bytes(GLenum type) {
    return gl_element_bytes(type, 1);
}

size_t gl_pixel_bytes(GLenum format, GLenum type) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layouts[i].format == format) {
            return gl_element_bytes(type, layouts[i].components);
        }
    }
    return 0;
}

static double read_half(GLushort bits) {
    int exponent = bits >> 10 & 31;
    double fraction = (bits & 1023) / 1024.0;
    double size = exponent ? (1 + fraction) * (1U << exponent) / 32768 : fraction / 16384;
    if (exponent == 31) {
        size = fraction > 0 ? UNKNOWN : __builtin_inf();
    }
    return bits >> 15 ? -size : size;
}

double gl_read_number(GLenum type, const void *values, size_t index) {
    union {
        GLbyte i8;
        GLubyte u8;
        GLshort i16;
        GLushort u16;
        GLint i32;
        GLuint u32;
        GLint64 i64;
        GLfloat f32;
        GLdouble f64;
    } value = {.i64 = 0};
    size_t size = gl_type_bytes(type);
    memcpy(&value, (const char *)values + index * size, size);
    switch (type) {
    case GL_BYTE:
        return value.i8;
    case GL_UNSIGNED_BYTE:
        return value.u8;
    case GL_SHORT:
        return value.i16;
    case GL_UNSIGNED_SHORT:
        return value.u16;
    case GL_INT:
        return value.i32;
    case GL_UNSIGNED_INT:
        return value.u32;
    case GL_INT64_ARB:
        return (double)value.i64;
    case GL_FIXED:
        return value.i32 / 65536.0;
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return read_half(value.u16);
    case GL_FLOAT:
        return value.f32;
    case GL_DOUBLE:
        return value.f64;
    default:
        return UNKNOWN;
    }
}
