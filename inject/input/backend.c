#include "inject/input/backend.h"

#include "base/fork.h"
#include "base/log.h"
#include "inject/input/keyboard.h"
#include "inject/input/scanout.h"
#include "inject/input/server_grabs.h"

#include <stdlib.h>

static atomic_bool is_stopped;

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

/*
 * scanout_find costs system calls and most such jobs never scan out, so it is tried ever less
 * often.
 */
bool input_is_due(const struct native_window *window, enum input_setting setting, uint64_t frame) {
    const uint64_t eager_frames = 4;
    if (server_grabs_exist()) {
        return false;
    }
    if (setting != INPUT_SETTING_AUTO || has_server(window) || !may_use_libinput(window)) {
        return true;
    }
    bool is_power_of_two = (frame & (frame - 1)) == 0;
    return (frame <= eager_frames || is_power_of_two) && scanout_find(&(struct scanout){0});
}

static struct input_backend *fail_without(const char *feature, struct error *error) {
    error_format(error, "vhud was built with -D%s=disabled", feature);
    return NULL;
}

struct input_backend *input_open(const struct native_window *window, enum input_setting setting,
                                 struct error *error) {
    error->text[0] = '\0';
    if (is_stopped || setting == INPUT_SETTING_NONE) {
        return NULL;
    }
    if (setting == INPUT_SETTING_LIBINPUT || (!has_server(window) && may_use_libinput(window))) {
        return HAS_LIBINPUT ? input_open_libinput(error) : fail_without("libinput", error);
    }
    if (!has_server(window)) {
        log_debug(LOG_VHUD, "no input: a display server is running, and the surface is not on it");
        return NULL;
    }
    if (window->kind == NATIVE_WAYLAND) {
        return HAS_WAYLAND ? input_open_wayland(window, error) : fail_without("wayland", error);
    }
    return HAS_X11 ? input_open_x11(window, error) : fail_without("x11", error);
}

static void stop_backends(void) {
    if (HAS_X11) {
        input_stop_x11();
    }
    if (HAS_LIBINPUT) {
        input_stop_libinput();
    }
    if (HAS_WAYLAND) {
        input_stop_wayland();
    }
}

void input_stop_all(void) {
    if (!atomic_exchange(&is_stopped, true) && !fork_skipped_resets()) {
        stop_backends();
    }
    keyboard_set_frozen(false);
    keyboard_set_held(false);
}

bool input_is_stopped(void) {
    return is_stopped;
}
