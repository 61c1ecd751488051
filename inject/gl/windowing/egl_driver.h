/* The real EGL, past vhud's hooks. */
#pragma once

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include "base/symbol.h"
#include "gl/driver.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL(name) SYMBOL_ONCE(gl_driver_look_up, name)
