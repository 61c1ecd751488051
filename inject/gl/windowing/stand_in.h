/* Stand-ins for the app's contexts, on EGL and GLX alike. See gl/context.h. */
#pragma once

#include "gl/context.h"

extern const struct gl_stand_in_ops stand_in_ops;
