/*
 * Other threads read and write mapped buffers during a freeze, with no GL call at which vhud
 * could block them. So replays never touch such a buffer: wherever the frame names it, they use a
 * substitute of vhud's own. So they do for each container of a context that has a stand-in.
 */
#pragma once

#include "frame_debugger/gl/frame.h"

/* The frame whose substitutes this thread uses until the next call; NULL for none. */
void substitutes_use(const struct frame *frame);

/* What to give the driver for a buffer of the app's. */
GLuint substitute_of(GLuint buffer);

/* The same for a container of the current context, or of that binding's. */
GLuint substitute_container(enum gl_object_kind kind, GLuint name);
GLuint substitute_in(const struct frame *frame, const struct frame_binding *binding,
                     struct gl_object container);

/* As substitute_of, for a list from capture_copy. To be freed; NULL for NULL. */
GLuint *substitutes_of(const GLuint *buffers);

/* What to show for a buffer that the driver has named. */
GLuint substitute_original(GLuint buffer);
