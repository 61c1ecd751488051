/* Images as a framebuffer holds them. */
#pragma once

#include "gl/track.h"

struct attachment {
    struct gl_object object; /* a texture or a renderbuffer; name 0 for none */
    GLenum face;             /* GL_NONE unless it is a cube's */
    GLint level;
    GLint layer; /* under multiview, that of the first view */
    bool is_layered;
    GLsizei views;   /* 0 unless it is attached for multiview */
    GLsizei samples; /* 0 unless draws take samples that are resolved into the texture */
};

/* Layers of a texture's level. The faces of a cube and the slices of a volume count as layers. */
struct layer_range {
    GLint first;
    GLsizei count;
};

/* Whether a draw chooses among its layers, or goes to several. */
static inline bool attachment_has_layers(const struct attachment *image) {
    return image->is_layered || image->views > 0;
}

/* Those that are attached. `level` is from attachment_level. */
struct layer_range attachment_layers(const struct attachment *image, const struct gl_level *level);

/* That one layer of the same level, attached in the plain way. */
struct attachment attachment_at_layer(const struct attachment *image, GLint layer);

/* The attachment points, numbered with the colours first, then depth, then stencil. */
GLuint attachment_count(void);
GLenum attachment_point(GLuint index);

/* `binding` is where a framebuffer object is bound. The window has no attachments to read. */
struct attachment attachment_read(GLenum binding, GLenum point);
void attachment_write(GLenum binding, GLenum point, const struct attachment *image);

/*
 * The image's size and format; false if it has none that vhud knows. The rows of a 1D array are
 * given as its depth.
 */
bool attachment_level(const struct attachment *image, struct gl_level *level);

/* GL_RED_BITS, GL_DEPTH_BITS and the like, of the framebuffer that is bound. */
GLint attachment_bits(GLenum plain_query);

/* The format that its depth and stencil can be blitted to, which is the very same; 0 for none. */
GLenum attachment_depth_format(void);

/* Whether draws to the bound framebuffer object land upside down in its images. */
bool attachment_is_flipped(void);
void attachment_set_flipped(bool is_flipped);

bool attachment_equal(const struct attachment *first, const struct attachment *second);

/* GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT or GL_STENCIL_BUFFER_BIT. */
static inline GLbitfield attachment_aspect(GLenum point) {
    return point == GL_DEPTH_ATTACHMENT     ? GL_DEPTH_BUFFER_BIT
           : point == GL_STENCIL_ATTACHMENT ? GL_STENCIL_BUFFER_BIT
                                            : GL_COLOR_BUFFER_BIT;
}
