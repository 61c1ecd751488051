#include "inject/input/route.h"

#include "inject/input/wayland_library.h"
#include "inject/input/xlib.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Other platforms' handles start with a pointer into their library; Xlib's does not. */
static bool is_xlib_display(void *display) {
    Dl_info info;
    return xlib_look_up("XOpenDisplay") && symbol_is_mapped(display) &&
           !dladdr(*(void **)display, &info) && ProtocolVersion(display) == X_PROTOCOL;
}

/* By name, since an executable may hold its own copy. The handle may be a small number. */
static bool starts_with_pointer_to(void *display, const char *name) {
    Dl_info info;
    return symbol_is_mapped(display) && dladdr(*(void **)display, &info) && info.dli_sname &&
           strcmp(info.dli_sname, name) == 0;
}

enum native_kind native_guess_kind(void *display) {
    if (!display) {
        const char *platform = getenv("EGL_PLATFORM");
        bool is_x11 = getenv("DISPLAY") && (!platform || strcmp(platform, "x11") == 0);
        return is_x11 ? NATIVE_XLIB : NATIVE_NONE;
    }
    if (starts_with_pointer_to(display, "wl_display_interface")) {
        return NATIVE_WAYLAND;
    }
    if (starts_with_pointer_to(display, "gbm_create_device")) {
        return NATIVE_GBM;
    }
    return is_xlib_display(display) ? NATIVE_XLIB : NATIVE_NONE;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

/* libinput ignores the focus, so it would take keys that are typed into other windows. */
static struct route *open_without_server(const struct native_window *window, struct error *error) {
    if (window->kind != NATIVE_GBM && (is_set("WAYLAND_DISPLAY") || is_set("DISPLAY"))) {
        return NULL;
    }
    return route_open_libinput(window->is_window ? error : &(struct error){0});
}

struct route *route_open(const struct native_window *window, enum input_setting setting,
                         struct error *error) {
    error->text[0] = '\0';
    if (setting != INPUT_SETTING_AUTO) {
        return setting == INPUT_SETTING_LIBINPUT ? route_open_libinput(error) : NULL;
    }
    if (window->kind == NATIVE_WAYLAND && window->display) {
        return route_open_wayland(window, error);
    }
    if (window->kind == NATIVE_XLIB || window->kind == NATIVE_XCB) {
        return route_open_x11(window, error);
    }
    return open_without_server(window, error);
}
