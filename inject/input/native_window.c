#include "inject/input/native_window.h"

#include "base/build_options.h"
#include "base/symbol.h"
#include "inject/input/wayland_egl_window.h"
#include "inject/input/x11_symbols.h"

#include <dlfcn.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* XProtocolVersion, XConnectionNumber and xcb_get_file_descriptor each only read a field. */
typedef int display_getter(void *display);

/* Negative if the app has not loaded the library. */
static int read_field(_Atomic(void *) *getter, const char *name, void *display) {
    if (!*getter) {
        *getter = x11_look_up(name);
    }
    return *getter ? ((display_getter *)*getter)(display) : -1;
}

/* Other platforms' handles start with a pointer into their library; Xlib's does not. */
static bool is_xlib_display(void *display) {
    static _Atomic(void *) getter;
    const int x_protocol = 11;
    Dl_info info;
    return symbol_is_mapped(display) && !dladdr(*(void **)display, &info) &&
           read_field(&getter, "XProtocolVersion", display) == x_protocol;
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

uintptr_t native_window_id(enum native_kind kind, const void *handle, bool is_pointer) {
    if (HAS_WAYLAND && kind == NATIVE_WAYLAND) {
        return (uintptr_t)wayland_surface_of(handle);
    }
    if (kind == NATIVE_XLIB && is_pointer) {
        return *(const unsigned long *)handle;
    }
    return kind == NATIVE_XCB && is_pointer ? *(const uint32_t *)handle : (uintptr_t)handle;
}

bool native_display_has_hung_up(const struct native_window *window) {
    static _Atomic(void *) xlib_getter;
    static _Atomic(void *) xcb_getter;
    struct pollfd connection = {-1, POLLRDHUP};
    if (window->display && window->kind == NATIVE_XLIB) {
        connection.fd = read_field(&xlib_getter, "XConnectionNumber", window->display);
    } else if (window->display && window->kind == NATIVE_XCB) {
        connection.fd = read_field(&xcb_getter, "xcb_get_file_descriptor", window->display);
    }
    return connection.fd >= 0 && poll(&connection, 1, 0) > 0;
}
