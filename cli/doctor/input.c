#include "cli/doctor/checks.h"

#include "base/build_options.h"
#include "inject/input/backend.h"
#include "inject/input/keymap.h"
#if HAS_WAYLAND
#include "inject/input/wayland_library.h"
#endif
#if HAS_X11
#include "inject/input/x11_library.h"
#endif

#include <stdlib.h>

static bool try_wayland(struct error *error) {
#if HAS_WAYLAND
    return (symbol_load_library("libwayland-client.so.0", NULL, 0, error) ||
            FAIL(error, "%s; install libwayland-client0", error->text)) &&
           (WAYLAND(wl_display_connect)(NULL) ||
            FAIL(error, "cannot connect; check WAYLAND_DISPLAY and XDG_RUNTIME_DIR"));
#else
    return FAIL(error, "vhud was built with -Dwayland=disabled");
#endif
}

static bool try_x11(struct error *error) {
#if HAS_X11
    return (x11_load_library(error) ||
            FAIL(error, "%s; install libxkbcommon-x11-0", error->text)) &&
           (!x11.xcb_connection_has_error(x11.xcb_connect(NULL, NULL)) ||
            FAIL(error, "cannot connect; check DISPLAY and XAUTHORITY"));
#else
    return FAIL(error, "vhud was built with -Dx11=disabled");
#endif
}

static bool check_server(const char *name, const char *variable, bool (*try)(struct error *)) {
    const char *address = getenv(variable);
    struct keymap keymap;
    struct error error;
    if (!address || !*address) {
        doctor_say(CHECK_ABSENT, name, "%s is not set", variable);
        return false;
    }
    if (try(&error) &&
        (keymap_init(&keymap, &error) || FAIL(&error, "%s; install libxkbcommon0", error.text))) {
        doctor_say(CHECK_OK, name, "keys and pointer from %s", address);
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
    } else if (input_open_libinput(&error) &&
               (input_count_libinput_keyboards() > 0 ||
                FAIL(&error, "it finds no keyboard; plug one in, and see that udevd is running"))) {
        doctor_say(CHECK_OK, "libinput", "keyboards: %d", input_count_libinput_keyboards());
    } else if (has_server) {
        doctor_say(CHECK_ABSENT, "libinput", "only KMS apps need it: %s", error.text);
    } else {
        doctor_say(CHECK_PROBLEM, "libinput", "%s", error.text);
    }
    return true;
}
