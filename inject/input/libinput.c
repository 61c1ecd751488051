/* The route where there is no display server. It only reads: the app still gets every key. */
#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"
#include "inject/input/keymap.h"
#include "inject/input/route.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libinput.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define UDEV_FUNCTIONS(X) X(udev_new) X(udev_unref)

#define FUNCTIONS(X)                                                                               \
    X(libinput_device_has_capability)                                                              \
    X(libinput_event_get_device)                                                                   \
    X(libinput_dispatch)                                                                           \
    X(libinput_event_destroy)                                                                      \
    X(libinput_event_get_keyboard_event)                                                           \
    X(libinput_event_get_pointer_event)                                                            \
    X(libinput_event_get_type)                                                                     \
    X(libinput_event_keyboard_get_key)                                                             \
    X(libinput_event_keyboard_get_key_state)                                                       \
    X(libinput_event_pointer_get_absolute_x_transformed)                                           \
    X(libinput_event_pointer_get_absolute_y_transformed)                                           \
    X(libinput_event_pointer_get_axis_value_discrete)                                              \
    X(libinput_event_pointer_get_button)                                                           \
    X(libinput_event_pointer_get_button_state)                                                     \
    X(libinput_event_pointer_get_dx)                                                               \
    X(libinput_event_pointer_get_dy)                                                               \
    X(libinput_event_pointer_has_axis)                                                             \
    X(libinput_get_event)                                                                          \
    X(libinput_get_fd)                                                                             \
    X(libinput_log_set_handler)                                                                    \
    X(libinput_udev_assign_seat)                                                                   \
    X(libinput_udev_create_context)                                                                \
    X(libinput_unref)

static struct { UDEV_FUNCTIONS(SYMBOL_FIELD) FUNCTIONS(SYMBOL_FIELD) } lib;

/* One for the process, used under the session's lock. The pointer runs from 0 to 1. */
static struct {
    struct route route;
    pid_t pid;
    struct libinput *context;
    struct keymap keymap;
    struct pointer_place pointer;
    int width;
    int height;
    int keyboards;
} state;

static void handle_key(struct libinput_event_keyboard *event) {
    uint32_t code = lib.libinput_event_keyboard_get_key(event) + KEYMAP_EVDEV_OFFSET;
    bool is_down = lib.libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED;
    struct key_press press = keymap_translate(&state.keymap, code);
    if (is_down) {
        keyboard_press(&press);
    } else {
        keyboard_release(code);
    }
    keymap_note_key(&state.keymap, code, is_down);
}

static void move_pointer(double x, double y) {
    const uintptr_t the_screen = 1;
    state.pointer = (struct pointer_place){the_screen, CLAMP(x, 0, 1), CLAMP(y, 0, 1)};
    pointer_move(state.pointer);
}

static void handle_pointer(enum libinput_event_type type, struct libinput_event_pointer *event) {
    const enum libinput_pointer_axis wheel = LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL;
    if (type == LIBINPUT_EVENT_POINTER_MOTION) {
        move_pointer(state.pointer.x + lib.libinput_event_pointer_get_dx(event) / state.width,
                     state.pointer.y + lib.libinput_event_pointer_get_dy(event) / state.height);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
        move_pointer(lib.libinput_event_pointer_get_absolute_x_transformed(event, 1),
                     lib.libinput_event_pointer_get_absolute_y_transformed(event, 1));
    } else if (type == LIBINPUT_EVENT_POINTER_BUTTON) {
        pointer_button(lib.libinput_event_pointer_get_button(event),
                       lib.libinput_event_pointer_get_button_state(event));
    } else if (lib.libinput_event_pointer_has_axis(event, wheel)) {
        pointer_scroll(lib.libinput_event_pointer_get_axis_value_discrete(event, wheel));
    }
}

static void poll_events(struct route *route) {
    (void)route;
    lib.libinput_dispatch(state.context);
    for (struct libinput_event *event; (event = lib.libinput_get_event(state.context));) {
        enum libinput_event_type type = lib.libinput_event_get_type(event);
        if (type == LIBINPUT_EVENT_KEYBOARD_KEY) {
            handle_key(lib.libinput_event_get_keyboard_event(event));
        } else if (type >= LIBINPUT_EVENT_POINTER_MOTION && type <= LIBINPUT_EVENT_POINTER_AXIS) {
            handle_pointer(type, lib.libinput_event_get_pointer_event(event));
        } else if (lib.libinput_device_has_capability(lib.libinput_event_get_device(event),
                                                      LIBINPUT_DEVICE_CAP_KEYBOARD)) {
            state.keyboards += type == LIBINPUT_EVENT_DEVICE_ADDED;
            state.keyboards -= type == LIBINPUT_EVENT_DEVICE_REMOVED;
        }
        lib.libinput_event_destroy(event);
    }
}

int route_count_libinput_keyboards(void) {
    poll_events(&state.route);
    return state.keyboards;
}

static void set_frozen(struct route *route, bool is_frozen) {
    (void)route;
    (void)is_frozen;
}

static unsigned wait_for_events(struct route *route, int timeout_ms) {
    poll(&(struct pollfd){lib.libinput_get_fd(state.context), POLLIN}, 1, timeout_ms);
    poll_events(route);
    return 0;
}

static bool to_pixels(struct route *route, const struct native_window *window, int width,
                      int height, struct pointer_place *place) {
    (void)route;
    (void)window;
    state.width = MAX_OF(width, 1);
    state.height = MAX_OF(height, 1);
    place->x *= width - 1;
    place->y *= height - 1;
    return true;
}

static void leave_open(struct route *route) {
    (void)route;
}

static int open_device(const char *path, int flags, void *data) {
    (void)data;
    int fd = open(path, (flags & ~O_ACCMODE) | O_RDONLY | O_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

static void close_device(int fd, void *data) {
    (void)data;
    close(fd);
}

/* First, since libinput takes a while to load. With no device yet, one may still be plugged in. */
static bool check_access(struct error *error) {
    glob_t devices;
    bool is_denied = glob("/dev/input/event*", GLOB_NOSORT, NULL, &devices) == 0;
    for (size_t i = 0; is_denied && i < devices.gl_pathc; i++) {
        is_denied = access(devices.gl_pathv[i], R_OK) != 0;
    }
    globfree(&devices);
    if (access("/dev/input", F_OK) != 0) {
        return FAIL(
            error,
            "there is no /dev/input; load the evdev module, or pass the devices into the container");
    }
    return !is_denied || FAIL(error,
                              "/dev/input/event* cannot be read; join the group 'input' "
                              "(sudo usermod -aG input $USER) and log in again");
}

static struct libinput *create_context(struct error *error) {
    static const struct libinput_interface files = {open_device, close_device};
    const struct symbol_slot udev_slots[] = {UDEV_FUNCTIONS(SYMBOL_SLOT)};
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    if (!check_access(error) ||
        !symbol_load_library("libudev.so.1", udev_slots, COUNT_OF(udev_slots), error) ||
        !symbol_load_library("libinput.so.10", slots, COUNT_OF(slots), error)) {
        return NULL;
    }
    struct udev *udev = lib.udev_new();
    struct libinput *context = udev ? lib.libinput_udev_create_context(&files, NULL, udev) : NULL;
    lib.udev_unref(udev);
    const char *seat = getenv("XDG_SEAT");
    if (context) {
        lib.libinput_log_set_handler(context, NULL);
    }
    if (!context || lib.libinput_udev_assign_seat(context, seat ? seat : "seat0") != 0) {
        lib.libinput_unref(context);
        error_format(error, "libinput cannot list the devices through udev");
        return NULL;
    }
    return context;
}

struct route *route_open_libinput(struct error *error) {
    static const struct route_ops ops = {poll_events, set_frozen, wait_for_events,
                                         to_pixels,   NULL,       leave_open};
    const int usual_side = 1000;
    if (state.context && state.pid == getpid()) {
        return &state.route;
    }
    state.context = create_context(error);
    if (!state.context) {
        return NULL;
    }
    struct error ignored; /* the keys then go by their place on a US keyboard */
    if (keymap_init(&state.keymap, &ignored)) {
        keymap_replace_with_systems(&state.keymap);
    }
    state.route.ops = &ops;
    state.pid = getpid();
    state.pointer = (struct pointer_place){0, 0.5, 0.5};
    state.width = usual_side;
    state.height = usual_side;
    return &state.route;
}
