/* The real GLX, past vhud's hooks. */
#pragma once

#include "base/symbol.h"
#include "gl/driver.h"

/* gl/driver.h has already declared what <GL/gl.h> would. */
#define __gl_h_
#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>

#define GLX(name) SYMBOL_ONCE(gl_driver_look_up, name)
