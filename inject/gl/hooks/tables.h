/* The hooks of GL's window-system libraries, by name. */
#pragma once

#include "inject/preload/tables.h"

extern const struct hook egl_hooks[];
extern const struct hook gbm_hooks[]; /* only with HAS_KMS */
extern const struct hook glx_hooks[]; /* only with HAS_X11 */
