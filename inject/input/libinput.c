/*
 * The input back end where there is no display server: the machine's own devices, served by a
 * thread.
 */
#include "base/fork.h"
#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "inject/input/backend.h"
#include "inject/input/evdev.h"
#include "inject/input/input_thread.h"
#include "inject/input/keymap.h"
#include "inject/input/low_descriptors.h"
#include "inject/input/scanout.h"
#include "inject/input/touch.h"

#include <glob.h>
#include <libinput.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define UDEV_FUNCTIONS(X) X(udev_new) X(udev_unref)

#define FUNCTIONS(X)                                                                               \
    X(libinput_device_has_capability)                                                              \
    X(libinput_event_get_device)                                                                   \
    X(libinput_dispatch)                                                                           \
    X(libinput_event_destroy)                                                                      \
    X(libinput_event_get_keyboard_event)                                                           \
    X(libinput_event_get_pointer_event)                                                            \
    X(libinput_event_get_touch_event)                                                              \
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
    X(libinput_event_touch_get_seat_slot)                                                          \
    X(libinput_event_touch_get_time)                                                               \
    X(libinput_event_touch_get_x_transformed)                                                      \
    X(libinput_event_touch_get_y_transformed)                                                      \
    X(libinput_get_event)                                                                          \
    X(libinput_get_fd)                                                                             \
    X(libinput_log_set_handler)                                                                    \
    X(libinput_udev_assign_seat)                                                                   \
    X(libinput_udev_create_context)                                                                \
    X(libinput_unref)

static struct { UDEV_FUNCTIONS(SYMBOL_FIELD) FUNCTIONS(SYMBOL_FIELD) } lib;

/* One for the process. Only the thread uses it once that runs. The pointer runs from 0 to 1. */
static struct {
    struct input_backend backend;
    struct input_thread thread;
    atomic_bool is_lost;
    atomic_bool is_frozen;
    atomic_bool was_exclusive;
    atomic_int width;
    atomic_int height;
    atomic_int keyboards;
    atomic_int touch_screens;
    /* libinput's own descriptors cannot be told from others, so they lie between known ones. */
    struct descriptor first;
    struct descriptor last;
    struct libinput *context;
    evdev_devices devices;
    struct scanout scanout;
    struct keymap keymap;
    struct pointer_position pointer;
} state;

static void handle_key(struct libinput_event_keyboard *event, bool is_in_front) {
    uint32_t code = lib.libinput_event_keyboard_get_key(event) + KEYMAP_EVDEV_OFFSET;
    bool is_down = lib.libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED;
    struct key_press press = keymap_translate(&state.keymap, code);
    if (is_down && is_in_front) {
        keyboard_press(&press);
    } else if (!is_down) {
        keyboard_release(code);
    }
    keymap_note_key(&state.keymap, code, is_down);
}

static struct pointer_position on_screen(double x, double y) {
    const uintptr_t the_screen = 1;
    return (struct pointer_position){the_screen, CLAMP(x, 0, 1), CLAMP(y, 0, 1)};
}

static void move_pointer(double x, double y) {
    state.pointer = on_screen(x, y);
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

/* libinput has applied the device's calibration. */
static struct touch describe_touch(struct libinput_event_touch *event) {
    struct pointer_position position =
        on_screen(lib.libinput_event_touch_get_x_transformed(event, 1),
                  lib.libinput_event_touch_get_y_transformed(event, 1));
    return (struct touch){(uint32_t)lib.libinput_event_touch_get_seat_slot(event),
                          lib.libinput_event_touch_get_time(event), position,
                          position.x * state.width, position.y * state.height};
}

static void handle_touch(enum libinput_event_type type, struct libinput_event_touch *event,
                         bool is_in_front) {
    uint32_t id = (uint32_t)lib.libinput_event_touch_get_seat_slot(event);
    if (type == LIBINPUT_EVENT_TOUCH_CANCEL || !is_in_front) {
        touch_cancel(id);
    } else if (type == LIBINPUT_EVENT_TOUCH_UP) {
        touch_end(id, lib.libinput_event_touch_get_time(event));
    } else if (type == LIBINPUT_EVENT_TOUCH_DOWN) {
        struct touch touch = describe_touch(event);
        touch_begin(&touch);
    } else {
        struct touch touch = describe_touch(event);
        touch_move(&touch);
    }
}

static void count_device(struct libinput_device *device, int change) {
    if (lib.libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_KEYBOARD)) {
        state.keyboards += change;
    }
    if (lib.libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TOUCH)) {
        state.touch_screens += change;
    }
}

static void handle_event(struct libinput_event *event, bool is_in_front) {
    enum libinput_event_type type = lib.libinput_event_get_type(event);
    if (type == LIBINPUT_EVENT_KEYBOARD_KEY) {
        handle_key(lib.libinput_event_get_keyboard_event(event), is_in_front);
    } else if (type >= LIBINPUT_EVENT_POINTER_MOTION && type <= LIBINPUT_EVENT_POINTER_AXIS) {
        if (is_in_front) {
            handle_pointer(type, lib.libinput_event_get_pointer_event(event));
        }
    } else if (type >= LIBINPUT_EVENT_TOUCH_DOWN && type <= LIBINPUT_EVENT_TOUCH_CANCEL) {
        handle_touch(type, lib.libinput_event_get_touch_event(event), is_in_front);
    } else if (type == LIBINPUT_EVENT_DEVICE_ADDED || type == LIBINPUT_EVENT_DEVICE_REMOVED) {
        count_device(lib.libinput_event_get_device(event),
                     type == LIBINPUT_EVENT_DEVICE_ADDED ? 1 : -1);
    }
}

static void handle_events(void) {
    int64_t read_ns = real_time_ns();
    lib.libinput_dispatch(state.context);
    struct libinput_event *event = lib.libinput_get_event(state.context);
    bool has_any = event != NULL;
    state.was_exclusive = keyboard_is_exclusive();
    bool is_in_front = (!has_any && !state.was_exclusive) || scanout_is_in_front(&state.scanout);
    for (; event; event = lib.libinput_get_event(state.context)) {
        handle_event(event, is_in_front);
        lib.libinput_event_destroy(event);
    }
    touch_note_devices(state.touch_screens > 0, state.keyboards > 0);
    has_any |= touch_catch_up(read_ns);
    state.was_exclusive = keyboard_is_exclusive();
    evdev_update_grabs(&state.devices, state.was_exclusive && is_in_front, touch_is_down());
    if (has_any && state.is_frozen) {
        input_thread_notify(&state.thread);
    }
}

static bool is_intact(void) {
    return descriptor_is_ours(&state.first) && descriptor_is_ours(&state.last) &&
           input_thread_is_intact(&state.thread) && evdev_are_intact(&state.devices);
}

static int serve(void *unused, int longest_ms) {
    (void)unused;
    if (!is_intact()) {
        evdev_ungrab_all(&state.devices);
        log_debug(LOG_APP, "it has closed a descriptor of libinput's, so vhud starts that again");
        state.is_lost = true;
        return INPUT_THREAD_ENDS;
    }
    handle_events();
    return touch_ms_to_gesture(longest_ms);
}

/*
 * libinput would close whatever files have its numbers now, so after a loss the context is leaked.
 */
void input_stop_libinput(void) {
    if (!state.context) {
        return;
    }
    bool was_intact = is_intact();
    input_thread_stop(&state.thread);
    evdev_ungrab_all(&state.devices);
    if (was_intact) {
        lib.libinput_unref(state.context);
    }
    ARRAY_FOR_EACH (device, &state.devices) {
        descriptor_close(&device->file);
    }
    descriptor_close(&state.first);
    descriptor_close(&state.last);
    state.context = NULL;
    state.is_lost = false;
    keyboard_release_all();
    pointer_release_all();
    touch_cancel_all();
}

static void poll_events(struct input_backend *backend) {
    (void)backend;
    if (state.is_lost) {
        input_stop_libinput();
        input_open_libinput(&(struct error){0});
    }
    if (state.was_exclusive != keyboard_is_exclusive()) {
        input_thread_wake(&state.thread);
    }
}

int input_count_libinput_keyboards(void) {
    return state.keyboards;
}

int input_count_libinput_touch_screens(void) {
    return state.touch_screens;
}

static void set_size(struct input_backend *backend, int width, int height) {
    (void)backend;
    if (width > 0 && height > 0) {
        state.width = width;
        state.height = height;
    }
}

static void set_frozen(struct input_backend *backend, bool is_frozen) {
    state.is_frozen = is_frozen;
    poll_events(backend);
}

static unsigned wait_for_events(struct input_backend *backend, int timeout_ms) {
    input_thread_wait(&state.thread, timeout_ms);
    poll_events(backend);
    return 0;
}

static bool to_pixels(struct input_backend *backend, const struct native_window *window, int width,
                      int height, struct pointer_position *position) {
    (void)backend;
    (void)window;
    position->x *= width - 1;
    position->y *= height - 1;
    return true;
}

static void leave_open(struct input_backend *backend) {
    (void)backend;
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
    static const struct libinput_interface files = {evdev_open, evdev_close};
    const struct symbol_slot udev_slots[] = {UDEV_FUNCTIONS(SYMBOL_SLOT)};
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    if (!check_access(error) ||
        !symbol_load_library("libudev.so.1", udev_slots, COUNT_OF(udev_slots), error) ||
        !symbol_load_library("libinput.so.10", slots, COUNT_OF(slots), error)) {
        return NULL;
    }
    struct udev *udev = lib.udev_new();
    struct libinput *context =
        udev ? lib.libinput_udev_create_context(&files, &state.devices, udev) : NULL;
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

/* The devices and their grabs stay the parent's. */
static void reset_after_fork(void) {
    state.context = NULL;
}

struct input_backend *input_open_libinput(struct error *error) {
    static const struct input_backend_ops ops = {
        poll_events, set_frozen, wait_for_events, to_pixels, NULL, leave_open, set_size};
    const int usual_side = 1000;
    if (state.context) {
        return &state.backend;
    }
    fork_add_reset(reset_after_fork);
    state.devices.count = 0;
    state.keyboards = 0;
    state.touch_screens = 0;
    state.is_lost = false;
    unsigned reserved = low_descriptors_reserve();
    descriptor_note(&state.first, socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    state.context = create_context(error);
    descriptor_note(&state.last, socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    low_descriptors_release(reserved);
    if (!state.context) {
        descriptor_close(&state.first);
        descriptor_close(&state.last);
        return NULL;
    }
    struct error ignored; /* the keys then go by their position on a US keyboard */
    if (!state.keymap.context && keymap_init(&state.keymap, &ignored)) {
        keymap_replace_with_systems(&state.keymap);
    }
    state.backend.ops = &ops;
    state.pointer = (struct pointer_position){0, 0.5, 0.5};
    state.width = usual_side;
    state.height = usual_side;
    scanout_find(&state.scanout);
    handle_events();
    if (!input_thread_start(&state.thread, "libinput", lib.libinput_get_fd(state.context), serve,
                            NULL)) {
        input_stop_libinput();
        error_format(error, "cannot start a thread");
        return NULL;
    }
    return &state.backend;
}
