/* Image formats and the sizes of pixel data. */
#pragma once

#include "gl/driver.h"

struct gl_format {
    GLenum internal_format;
    GLenum format; /* with `type`, a pair that glTexImage accepts for it */
    GLenum type;
};

/* NULL for compressed and unknown formats. */
const struct gl_format *gl_format_find(GLenum internal_format);

static inline bool gl_format_is_integer(const struct gl_format *format) {
    return format->format == GL_RED_INTEGER || format->format == GL_RG_INTEGER ||
           format->format == GL_RGB_INTEGER || format->format == GL_RGBA_INTEGER;
}

/* GL_COLOR_BUFFER_BIT, or the depth and stencil bits. */
GLbitfield gl_format_aspects(GLenum internal_format);

/* Of one value of a type such as GL_FLOAT; 0 if unknown. */
size_t gl_type_bytes(GLenum type);

/* Of `components` values, or of GL_BGRA, which a packed type holds in one; 0 if unknown. */
size_t gl_element_bytes(GLenum type, size_t components);
size_t gl_pixel_bytes(GLenum format, GLenum type);

/* Item `index` of an array of a plain type, which need not be aligned. UNKNOWN for other types. */
double gl_read_number(GLenum type, const void *values, size_t index);
