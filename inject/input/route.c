#include "inject/input/route.h"

#include "inject/input/wayland_library.h"

#include <X11/Xlib.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Other platforms' handles start with a pointer into their library; Xlib's does not. */
static bool is_xlib_display(void *display) {
    static struct app_library xlib = {"libX11.so.6"};
    Dl_info info;
    return symbol_in_app_library(&xlib, "XOpenDisplay") && symbol_is_mapped(display) &&
           !dladdr(*(void **)display, &info) && ProtocolVersion(display) == X_PROTOCOL;
}

enum native_kind native_guess_kind(void *display) {
    if (!display) {
        const char *platform = getenv("EGL_PLATFORM");
        bool is_x11 = getenv("DISPLAY") && (!platform || strcmp(platform, "x11") == 0);
        return is_x11 ? NATIVE_XLIB : NATIVE_NONE;
    }
    if (wayland_is_display(display)) {
        return NATIVE_WAYLAND;
    }
    return is_xlib_display(display) ? NATIVE_XLIB : NATIVE_NONE;
}

struct route *route_open(const struct native_window *window, struct error *error) {
    error->text[0] = '\0';
    if (window->kind == NATIVE_WAYLAND && window->display) {
        return route_open_wayland(window, error);
    }
    return window->x11_window ? route_open_x11(window, error) : NULL;
}
