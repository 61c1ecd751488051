/* The hooks that an app may look up by name. */
#pragma once

#include "inject/preload/export.h"

extern const struct hook egl_hooks[];
extern const struct hook gbm_hooks[];
extern const struct hook glx_hooks[];
extern const struct hook wayland_hooks[];
extern const struct hook xcb_hooks[];
extern const struct hook xlib_hooks[];

/*
 * What to hand out for `name` in place of `real`, which a lookup by `caller` has found.
 * That is `real` itself for a name that vhud does not hook.
 */
void *hooks_substitute(const char *name, void *real, const void *caller);

bool hooks_has(const char *name);
