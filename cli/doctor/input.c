#include "cli/doctor/checks.h"

#include "base/build_options.h"
#include "inject/input/backend.h"
#include "inject/input/keymap.h"
#if HAS_WAYLAND
#include "inject/input/wayland_seat.h"
#endif
#if HAS_X11
#include "inject/input/xinput.h"
#endif

#include <stdlib.h>

static bool try_wayland(bool *has_touch, struct error *error) {
#if HAS_WAYLAND
    static struct wayland_seats seats;
    if (!symbol_load_library("libwayland-client.so.0", NULL, 0, error)) {
        return FAIL(error, "%s; install libwayland-client0", error->text);
    }
    struct wl_display *display = WAYLAND(wl_display_connect)(NULL);
    *has_touch =
        display &&
        wayland_seats_init(&seats, display, WAYLAND(wl_display_create_queue)(display), error) &&
        wayland_seats_follow_touch(&seats);
    return display || FAIL(error, "cannot connect; check WAYLAND_DISPLAY and XDG_RUNTIME_DIR");
#else
    *has_touch = false;
    return FAIL(error, "vhud was built with -Dwayland=disabled");
#endif
}

static bool try_x11(bool *has_touch, struct error *error) {
#if HAS_X11
    if (!x11_load_library(error)) {
        return FAIL(error, "%s; install libxkbcommon-x11-0", error->text);
    }
    xcb_connection_t *connection = x11.xcb_connect(NULL, NULL);
    if (x11.xcb_connection_has_error(connection)) {
        return FAIL(error, "cannot connect; check DISPLAY and XAUTHORITY");
    }
    struct xinput xinput = xinput_init(connection);
    *has_touch = xinput_find_screens(connection, &xinput).count > 0;
    return true;
#else
    *has_touch = false;
    return FAIL(error, "vhud was built with -Dx11=disabled");
#endif
}

static bool check_server(const char *name, const char *variable,
                         bool (*try)(bool *has_touch, struct error *error)) {
    const char *address = getenv(variable);
    struct keymap keymap;
    bool has_touch;
    struct error error;
    if (!address || !*address) {
        doctor_say(CHECK_ABSENT, name, "%s is not set", variable);
        return false;
    }
    if (try(&has_touch, &error) &&
        (keymap_init(&keymap, &error) || FAIL(&error, "%s; install libxkbcommon0", error.text))) {
        doctor_say(CHECK_OK, name,
                   has_touch ? "keys, pointer and touch from %s"
                             : "keys and pointer from %s, which has no touch screen",
                   address);
    } else {
        doctor_say(CHECK_PROBLEM, name, "%s", error.text);
    }
    return true;
}

bool doctor_check_input(void) {
    bool has_server = check_server("Wayland", "WAYLAND_DISPLAY", try_wayland);
    has_server |= check_server("X11", "DISPLAY", try_x11);
    struct error error;
    if (!HAS_LIBINPUT) {
        doctor_say(CHECK_ABSENT, "libinput", "vhud was built with -Dlibinput=disabled");
    } else if (
        input_open_libinput(&error) &&
        (input_count_libinput_keyboards() + input_count_libinput_touch_screens() > 0 ||
         FAIL(
             &error,
             "it finds no keyboard or touch screen; plug one in, and see that udevd is running"))) {
        doctor_say(CHECK_OK, "libinput", "keyboards: %d, touch screens: %d",
                   input_count_libinput_keyboards(), input_count_libinput_touch_screens());
    } else if (has_server) {
        doctor_say(CHECK_ABSENT, "libinput", "only KMS apps need it: %s", error.text);
    } else {
        doctor_say(CHECK_PROBLEM, "libinput", "%s", error.text);
    }
    return true;
}
