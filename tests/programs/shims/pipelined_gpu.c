/*
 * Stands for a GPU whose timestamps follow what a draw has really drawn, so every run is the same.
 * A vertex takes 200 ns, and can hide behind the pixels of earlier draws unless a barrier parts
 * them. A pixel that passes its tests takes 1 ns for each of these: its existence, a target with
 * depth, a target with red first, and a target with 16 bits of red.
 *
 * TEST_KEEPS_UP     each timestamp is ready at once, as if the GPU had waited for the CPU
 * TEST_NO_BLITS     a blit fails
 * TEST_PIXEL_NS     each pixel takes so much more
 * TEST_SAMPLE_NS    and so much, if a texture of over 2x2 is filtered or mirrored
 * TEST_VERTEX_NS    each vertex takes so much more
 * TEST_WINDOW_NS    a pixel of the window takes so much more, as with several samples
 */
#include "base/array.h"
#include "base/number.h"
#include "tests/programs/shims/shim.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdlib.h>

enum {
    VERTEX_NS = 200,
    STAMP_NS = 100,
    MAX_CUT_VERTICES = 6,
};

static GLuint64 vertices_ns; /* when each stage will have done all that it was given */
static GLuint64 pixels_ns;
static GLuint blue_first;
static struct {
    GLuint64 ns;
    int times_asked;
} timestamps[4096];

static GLint get(GLenum name) {
    GLint value = 0;
    REAL(glGetIntegerv)(name, &value);
    return value;
}

void glTexImage2D(GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *texels) {
    blue_first = format == GL_BGRA ? (GLuint)get(GL_TEXTURE_BINDING_2D) : blue_first;
    REAL(glTexImage2D)(target, level, internal_format, width, height, border, format, type, texels);
}

static GLint ask_color_image(GLenum name) {
    GLint value = 0;
    REAL(glGetFramebufferAttachmentParameteriv)
    (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, &value);
    return value;
}

static GLuint64 told_ns(const char *name) {
    const char *ns = getenv(name);
    return ns ? (GLuint64)atol(ns) : 0;
}

static bool samples_slowly(void) {
    GLint width = 0;
    GLint filter = 0;
    GLint wrap = 0;
    REAL(glGetTexLevelParameteriv)(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    REAL(glGetTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &filter);
    REAL(glGetTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
    return width > 2 && (filter == GL_LINEAR || wrap == GL_MIRRORED_REPEAT);
}

static GLuint64 pixel_ns(void) {
    GLuint64 ns = 1 + (get(GL_DEPTH_BITS) > 0) + (get(GL_RED_BITS) == 16);
    ns += told_ns("TEST_PIXEL_NS") + (samples_slowly() ? told_ns("TEST_SAMPLE_NS") : 0);
    if (get(GL_DRAW_FRAMEBUFFER_BINDING) == 0) {
        return ns + told_ns("TEST_WINDOW_NS");
    }
    return ns + (ask_color_image(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_TEXTURE ||
                 (GLuint)ask_color_image(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) != blue_first);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    static GLuint query;
    GLint open_query = 0;
    REAL(glGetQueryiv)(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &open_query);
    if (open_query || count <= MAX_CUT_VERTICES) {
        REAL(glDrawArrays)(mode, first, count);
        return;
    }
    if (!query) {
        REAL(glGenQueries)(1, &query);
    }
    GLuint pixels = 0;
    REAL(glBeginQuery)(GL_SAMPLES_PASSED, query);
    REAL(glDrawArrays)(mode, first, count);
    REAL(glEndQuery)(GL_SAMPLES_PASSED);
    REAL(glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &pixels);
    pixels_ns = pixels ? MAX_OF(pixels_ns, vertices_ns) + pixels * pixel_ns() : pixels_ns;
    vertices_ns += (GLuint64)count * (VERTEX_NS + told_ns("TEST_VERTEX_NS"));
}

void glBlitFramebuffer(GLint from_left, GLint from_bottom, GLint from_right, GLint from_top,
                       GLint left, GLint bottom, GLint right, GLint top, GLbitfield mask,
                       GLenum filter) {
    filter = getenv("TEST_NO_BLITS") ? GL_NONE : filter;
    REAL(glBlitFramebuffer)
    (from_left, from_bottom, from_right, from_top, left, bottom, right, top, mask, filter);
}

void glMemoryBarrier(GLbitfield barriers) {
    vertices_ns = MAX_OF(vertices_ns, pixels_ns);
    REAL(glMemoryBarrier)(barriers);
}

void glQueryCounter(GLuint name, GLenum target) {
    (void)target;
    pixels_ns = MAX_OF(pixels_ns, vertices_ns) + STAMP_NS;
    timestamps[name % COUNT_OF(timestamps)].ns = pixels_ns;
    timestamps[name % COUNT_OF(timestamps)].times_asked = 0;
}

void glGetQueryObjectuiv(GLuint name, GLenum what, GLuint *result) {
    if (what == GL_QUERY_RESULT) {
        REAL(glGetQueryObjectuiv)(name, what, result);
        return;
    }
    *result = timestamps[name % COUNT_OF(timestamps)].times_asked++ > 0 || getenv("TEST_KEEPS_UP");
}

void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result) {
    (void)what;
    *result = timestamps[name % COUNT_OF(timestamps)].ns;
}
