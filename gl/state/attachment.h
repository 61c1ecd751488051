/* Images as a framebuffer holds them. */
#pragma once

#include "gl/track.h"

struct attachment {
    struct gl_object object; /* a texture or a renderbuffer; name 0 for none */
    GLenum face;             /* GL_NONE unless it is a cube's */
    GLint level;
    GLint layer;
    bool is_layered;
};

/* The attachment points, numbered with the colours first, then depth, then stencil. */
GLuint attachment_count(void);
GLenum attachment_point(GLuint index);

/* `binding` is where a framebuffer object is bound. The window has no attachments to read. */
struct attachment attachment_read(GLenum binding, GLenum point);
void attachment_write(GLenum binding, GLenum point, const struct attachment *image);

/* The image's size and format; false if it has none that vhud knows. */
bool attachment_level(const struct attachment *image, struct gl_level *level);

/* GL_RED_BITS, GL_DEPTH_BITS and the like, of the framebuffer that is bound. */
GLint attachment_bits(GLenum plain_query);

bool attachment_equal(const struct attachment *first, const struct attachment *second);

/* GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT or GL_STENCIL_BUFFER_BIT. */
static inline GLbitfield attachment_aspect(GLenum point) {
    return point == GL_DEPTH_ATTACHMENT     ? GL_DEPTH_BUFFER_BIT
           : point == GL_STENCIL_ATTACHMENT ? GL_STENCIL_BUFFER_BIT
                                            : GL_COLOR_BUFFER_BIT;
}
