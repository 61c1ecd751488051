/* The hooks that an app may look up by name. */
#pragma once

#include "inject/preload/api_hooks.h"
#include "inject/preload/export.h"

/* The function in the row of that name, or NULL. Every name in `hooks` starts with `prefix`. */
void *hooks_find(const struct hook *hooks, const char *prefix, const char *name);

/* The API that hooks `name`, or NULL. */
const struct api_hooks *hooks_find_api(const char *name);

/* For a name that has no hook: the API that would wrap it, or NULL. */
const struct api_hooks *hooks_find_wrapper(const char *name);

/*
 * What to hand out for `name` in place of `real`, which a lookup by `caller` has found.
 * That is `real` itself for a name that vhud neither hooks nor wraps.
 */
void *hooks_substitute(const char *name, void *real, const void *caller);
