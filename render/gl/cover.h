/* The app's pixels from under the HUD, kept bit for bit. Needs vhud's own context current. */
#pragma once

#include "render/gl/programs.h"

/* How a surface's pixels are copied and put back without loss. */
struct cover_format {
    GLenum internal_format; /* GL_NONE if they cannot be */
    GLint samples;
    bool can_blit; /* or else they are copied to a texture and drawn back */
};

/* A zeroed cover is ready for use. */
struct cover {
    GLuint image; /* a renderbuffer, or a texture */
    GLuint framebuffer;
    GLuint corner_buffer;
    struct rect bounds; /* of the regions; both have GL's origin */
    ARRAY(struct rect) regions;
};

struct cover_format cover_choose_format(const struct gl_features *features, bool is_srgb);

/* False if the driver cannot copy the surface both ways, or memory runs out. */
bool cover_save(struct cover *cover, const struct cover_format *format, int surface_height,
                const struct rect *regions, size_t count);

/* May change the viewport, the program and the vertex layout. */
void cover_restore(const struct cover *cover, const struct cover_format *format,
                   struct programs *programs);

/* Frees memory only. The GL objects go with the context. */
void cover_finish(struct cover *cover);
