// Names for tools to show, through KHR_debug. These do nothing if the driver lacks it.
#pragma once

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

// Needs a current context.
void debug_init(void);

void debug_group_push(const char *name);
void debug_group_pop(void);
void debug_label(GLenum kind, GLuint object, const char *label);
