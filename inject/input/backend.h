/* How input reaches the HUD. While the app is frozen it is also the window's event loop. */
#pragma once

#include "base/error.h"
#include "inject/input/pointer.h"
#include "inject/launch/settings.h"

#include "base/build_options.h"
#include "inject/input/native_window.h"
#include <stdatomic.h>

enum input_wait_result {
    INPUT_NEEDS_REDRAW = 1 << 0,
    INPUT_NEEDS_APP = 1 << 1, /* a close request or a lost display */
};

struct input_backend {
    const struct input_backend_ops *ops;
    atomic_bool is_closed; /* the window is gone for good */
};

struct input_backend_ops {
    /* Handles what has arrived, and follows keyboard_is_exclusive. Never blocks. */
    void (*poll)(struct input_backend *backend);
    void (*set_frozen)(struct input_backend *backend, bool is_frozen);
    /* While frozen: waits for events, and returns input_wait_result. */
    unsigned (*wait)(struct input_backend *backend, int timeout_ms);
    /* Turns a position into pixels of the window's surface. False if it is on another window. */
    bool (*to_pixels)(struct input_backend *backend, const struct native_window *window, int width,
                      int height, struct pointer_position *position);
    /* Optional. Asks an app that draws only on demand for another frame. */
    void (*request_frame)(struct input_backend *backend);
    void (*close)(struct input_backend *backend);
    /* Optional. Before each poll, for a back end that has no window to measure. */
    void (*set_size)(struct input_backend *backend, int width, int height);
};

/*
 * Whether to open the input back end in this frame of the surface's. With no display server, that
 * waits until the app scans out, so a job with no screen never reads the machine's keyboard.
 */
bool input_is_due(const struct native_window *window, enum input_setting setting, uint64_t frame);

/* NULL with an empty error where nobody would expect keys to work. */
struct input_backend *input_open(const struct native_window *window, enum input_setting setting,
                                 struct error *error);

/* Each of a back end's functions exists only in a build with its feature. */
struct input_backend *input_open_wayland(const struct native_window *window, struct error *error);
struct input_backend *input_open_x11(const struct native_window *window, struct error *error);
struct input_backend *input_open_libinput(struct error *error);

/*
 * Under the session's lock, and permanent. Joins every input thread, and ends each grab and hold.
 * The input code then makes no system call, and its hooks only pass events on.
 */
void input_stop_all(void);
bool input_is_stopped(void);

void input_stop_wayland(void);
void input_stop_x11(void);
void input_stop_libinput(void);

/* request_frame for each X11 window, from any thread. */
#if HAS_X11
void input_request_x11_frames(void);
#else
static inline void input_request_x11_frames(void) {
}
#endif

/* Once that input back end is open. */
int input_count_libinput_keyboards(void);
int input_count_libinput_touch_screens(void);
