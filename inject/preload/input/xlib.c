/*
 * Xlib's ways to poll the input and to move the pointer, which go past every grab and filter, and
 * its locks of the display and the server.
 */
#include "inject/input/xlib.h"
#include "inject/input/display_lock.h"
#include "inject/input/server_grabs.h"
#include "inject/input/x11_filter.h"
#include "inject/input/x11_pointer.h"
#include "inject/preload/input/forward.h"
#include "inject/preload/tables.h"

#include <limits.h>
#include <string.h>

/* From XInput2.h, so that the build needs no more packages for two functions. */
struct xi_buttons {
    int size;
    unsigned char *bits;
};

struct xi_modifiers {
    int base;
    int latched;
    int locked;
    int effective;
};

Bool XIQueryPointer(Display *display, int device, Window window, Window *root, Window *child,
                    double *root_x, double *root_y, double *x, double *y,
                    struct xi_buttons *buttons, struct xi_modifiers *modifiers, void *layout);
Bool XIWarpPointer(Display *display, int device, Window from, Window to, double from_x,
                   double from_y, unsigned width, unsigned height, double x, double y);

static Bool hook_XQueryPointer(Display *display, Window window, Window *root, Window *child,
                               int *root_x, int *root_y, int *x, int *y, unsigned *mask) {
    struct x11_pointer before = x11_pointer_begin_query();
    Bool is_on_screen =
        FORWARD(XQueryPointer, CALLER)(display, window, root, child, root_x, root_y, x, y, mask);
    if (is_on_screen) {
        struct x11_pointer seen =
            x11_pointer_end_query(before, (struct x11_pointer){*root_x, *root_y, (uint16_t)*mask});
        *x += seen.x - *root_x;
        *y += seen.y - *root_y;
        *root_x = seen.x;
        *root_y = seen.y;
        *mask = seen.mask;
    }
    return is_on_screen;
}

static Bool hook_XIQueryPointer(Display *display, int device, Window window, Window *root,
                                Window *child, double *root_x, double *root_y, double *x, double *y,
                                struct xi_buttons *buttons, struct xi_modifiers *modifiers,
                                void *layout) {
    struct x11_pointer before = x11_pointer_begin_query();
    Bool is_on_screen = FORWARD(XIQueryPointer, CALLER)(
        display, device, window, root, child, root_x, root_y, x, y, buttons, modifiers, layout);
    if (!is_on_screen) {
        return False;
    }
    struct x11_pointer seen =
        x11_pointer_end_query(before, (struct x11_pointer){.mask = UINT16_MAX});
    if (seen.is_held) {
        *x += seen.x - *root_x;
        *y += seen.y - *root_y;
        *root_x = seen.x;
        *root_y = seen.y;
    }
    if (buttons->size > 0 && buttons->bits) {
        buttons->bits[0] &= x11_pointer_xinput_buttons(seen);
    }
    modifiers->base &= seen.mask;
    modifiers->effective &= seen.mask;
    return is_on_screen;
}

/* True if only the pointer that the app sees has moved. */
static bool takes_warp(Display *display, Window to, int x, int y) {
    if (!x11_pointer_takes_warp()) {
        return false;
    }
    if (to == None) {
        return x11_pointer_warp(x, y, true);
    }
    struct xlib_trap trap;
    xlib_trap_begin(&trap, display);
    Bool is_on_screen = XLIB(XTranslateCoordinates)(display, to, DefaultRootWindow(display), x, y,
                                                    &x, &y, &(Window){None});
    return xlib_trap_end(&trap) && is_on_screen && x11_pointer_warp(x, y, false);
}

static int hook_XWarpPointer(Display *display, Window from, Window to, int from_x, int from_y,
                             unsigned width, unsigned height, int x, int y) {
    return takes_warp(display, to, x, y)
               ? 1
               : FORWARD(XWarpPointer, CALLER)(display, from, to, from_x, from_y, width, height, x,
                                               y);
}

static Bool hook_XIWarpPointer(Display *display, int device, Window from, Window to, double from_x,
                               double from_y, unsigned width, unsigned height, double x, double y) {
    return takes_warp(display, to, (int)x, (int)y)
               ? Success
               : FORWARD(XIWarpPointer, CALLER)(display, device, from, to, from_x, from_y, width,
                                                height, x, y);
}

/* Before and after, since a key of the HUD's may go down or up during the round trip. */
static int hook_XQueryKeymap(Display *display, char *keys) {
    uint8_t shown[X11_KEY_CODES / CHAR_BIT];
    memset(shown, UINT8_MAX, sizeof shown);
    x11_filter_keymap(shown, 0);
    int result = FORWARD(XQueryKeymap, CALLER)(display, keys);
    x11_filter_keymap(shown, 0);
    for (size_t i = 0; i < sizeof shown; i++) {
        keys[i] = (char)(keys[i] & shown[i]);
    }
    return result;
}

static struct display_lock find_lock(Display *display, const void *caller) {
    return (struct display_lock){display, FORWARD(XLockDisplay, caller),
                                 FORWARD(XUnlockDisplay, caller)};
}

static int forget_lock(Display *display, XExtCodes *codes) {
    (void)codes;
    display_lock_forget(display);
    return 0;
}

/* The app may close the display without unlocking it. */
static void hook_XLockDisplay(Display *display) {
    display_lock_take(find_lock(display, CALLER));
    xlib_on_close(display, forget_lock);
}

static void hook_XUnlockDisplay(Display *display) {
    display_lock_release(find_lock(display, CALLER));
}

static int hook_XGrabServer(Display *display) {
    server_grabs_add(ConnectionNumber(display));
    return FORWARD(XGrabServer, CALLER)(display);
}

static int hook_XUngrabServer(Display *display) {
    int result = FORWARD(XUngrabServer, CALLER)(display);
    FORWARD(XFlush, CALLER)(display);
    server_grabs_remove(ConnectionNumber(display));
    return result;
}

#define HOOKS(X)                                                                                   \
    X(XLockDisplay)                                                                                \
    X(XUnlockDisplay)                                                                              \
    X(XGrabServer)                                                                                 \
    X(XUngrabServer)                                                                               \
    X(XQueryPointer)                                                                               \
    X(XIQueryPointer)                                                                              \
    X(XWarpPointer)                                                                                \
    X(XIWarpPointer)                                                                               \
    X(XQueryKeymap)

HOOKS(HOOK_EXPORT)

static void *find_hook(const char *name) {
    static const struct hook hooks[] = {HOOKS(HOOK_ROW){NULL}};
    return hooks_find(hooks, "X", name);
}

const struct api_hooks xlib_api_hooks = {
    .find_hook = find_hook,
    .find_next = symbol_next_function,
    .forwards_to = forward_is_default,
};
