/* Telling the views of OVR_multiview from other attachments, which NVIDIA's queries do not. */
#pragma once

#include "gl/driver.h"

#include <stdbool.h>

/* 0 unless a texture is attached there for multiview. With a framebuffer object, it cannot fail. */
GLint gl_attached_views(GLenum binding, GLenum point);

/* After a texture has been attached as views, or with all of its layers. */
void gl_multiview_note_attach(GLenum binding, GLuint texture, bool is_views);
void gl_multiview_note_named_attach(GLuint framebuffer, GLuint texture, bool is_views);
