#include "inject/input/backend.h"

#include "inject/input/keyboard.h"
#include "inject/input/scanout.h"
#include "inject/input/wayland_library.h"
#include "inject/input/xlib.h"

#include "base/fork.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

atomic_bool input_server_is_grabbed;

static atomic_bool is_stopped;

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

static bool has_server(const struct native_window *window) {
    return (window->kind == NATIVE_WAYLAND && window->display) || window->kind == NATIVE_XLIB ||
           window->kind == NATIVE_XCB;
}

/* libinput ignores the focus, so it would take keys that are typed into other windows. */
static bool may_use_libinput(const struct native_window *window) {
    return window->kind == NATIVE_GBM || !(is_set("WAYLAND_DISPLAY") || is_set("DISPLAY"));
}

/* Looking costs system calls, and most such jobs never light a screen. */
bool input_is_due(const struct native_window *window, enum input_setting setting, uint64_t frame) {
    const uint64_t eager_frames = 4;
    if (input_server_is_grabbed) {
        return false;
    }
    if (setting != INPUT_SETTING_AUTO || has_server(window) || !may_use_libinput(window)) {
        return true;
    }
    bool is_power_of_two = (frame & (frame - 1)) == 0;
    return (frame <= eager_frames || is_power_of_two) && scanout_find(&(struct scanout){0});
}

struct input_backend *input_open(const struct native_window *window, enum input_setting setting,
                                 struct error *error) {
    error->text[0] = '\0';
    if (is_stopped || setting == INPUT_SETTING_NONE) {
        return NULL;
    }
    if (setting == INPUT_SETTING_LIBINPUT) {
        return input_open_libinput(error);
    }
    if (has_server(window)) {
        return window->kind == NATIVE_WAYLAND ? input_open_wayland(window, error)
                                              : input_open_x11(window, error);
    }
    return may_use_libinput(window) ? input_open_libinput(error) : NULL;
}

void input_stop_all(void) {
    if (!atomic_exchange(&is_stopped, true) && !fork_skipped_resets()) {
        input_stop_x11();
        input_stop_libinput();
        input_stop_wayland();
    }
    keyboard_set_frozen(false);
    keyboard_set_held(false);
}

bool input_is_stopped(void) {
    return is_stopped;
}
