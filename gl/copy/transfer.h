/* A framebuffer of vhud's own in the app's context, for copies and read-backs. */
#pragma once

#include "gl/state/attachment.h"
#include "gl/state/state.h"

struct transfer {
    state_set app_state;
    struct gl_object app_bindings[4];
    GLuint framebuffers[2];
    bool has_set_read_buffer;
    GLenum app_read_buffer; /* of the window */
};

/* Sets aside what would disturb a transfer, and binds the window. transfer_end undoes all. */
void transfer_begin(struct transfer *transfer);
void transfer_end(struct transfer *transfer);

/*
 * Makes `image` the only attachment at `binding`: GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, or
 * GL_FRAMEBUFFER for both. An image named 0 is the window. False if the driver cannot render to it.
 */
bool transfer_attach(struct transfer *transfer, GLenum binding, const struct attachment *image,
                     GLbitfield aspects);
