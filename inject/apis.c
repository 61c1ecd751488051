/* The only file outside an API's own folders that names its tables. */
#include "inject/apis.h"

#include "base/build_options.h"

#include <stddef.h>

extern const struct api_hooks gl_api_hooks;
extern const struct api_hooks wayland_api_hooks;
extern const struct api_hooks xcb_api_hooks;
extern const struct api_hooks xlib_api_hooks;

const struct api_hooks *const hooked_apis[] = {
    &gl_api_hooks,
#if HAS_WAYLAND
    &wayland_api_hooks,
#endif
#if HAS_X11
    &xcb_api_hooks,
    &xlib_api_hooks,
#endif
    NULL,
};
