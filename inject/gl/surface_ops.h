/* What the session does with an EGL or GLX surface. */
#pragma once

#include "inject/gl/surface.h"

extern const struct surface_ops gl_surface_ops;
