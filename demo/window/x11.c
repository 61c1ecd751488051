#include "demo/window/backend.h"

#include <EGL/eglext.h>
#include <X11/XKBlib.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <linux/input-event-codes.h>

enum {
    EVDEV_KEYCODE_OFFSET = 8,
    KEYCODE_COUNT = 256,
};

struct x11 {
    Display *display;
    Window window;
    Atom delete_window;
    bool held[KEYCODE_COUNT];
};

static EGLDisplay x11_open_display(struct window *window) {
    struct x11 *x11 = window->native;
    x11->display = XOpenDisplay(NULL);
    if (!x11->display) {
        warnx("cannot open the X11 display '%s'; check DISPLAY", XDisplayName(NULL));
        return EGL_NO_DISPLAY;
    }
    // Otherwise every auto-repeat looks like a release and a new press.
    XkbSetDetectableAutoRepeat(x11->display, True, NULL);
    return window_get_platform_display(EGL_PLATFORM_X11_KHR, x11->display);
}

static EGLSurface x11_create_surface(struct window *window) {
    struct x11 *x11 = window->native;
    EGLint visual_id = 0;
    eglGetConfigAttrib(window->display, window->config, EGL_NATIVE_VISUAL_ID, &visual_id);
    XVisualInfo wanted = {.visualid = visual_id};
    int count = 0;
    XVisualInfo *visual = XGetVisualInfo(x11->display, VisualIDMask, &wanted, &count);
    if (!visual) {
        warnx("the X server lacks the EGL config's visual 0x%x", visual_id);
        return EGL_NO_SURFACE;
    }
    Window root = RootWindow(x11->display, visual->screen);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(x11->display, root, visual->visual, AllocNone),
        .event_mask = KeyPressMask | KeyReleaseMask | StructureNotifyMask | FocusChangeMask |
                      ButtonPressMask | ButtonReleaseMask | PointerMotionMask,
    };
    x11->window = XCreateWindow(x11->display, root, 0, 0, window->width, window->height, 0,
                                visual->depth, InputOutput, visual->visual,
                                CWColormap | CWEventMask | CWBorderPixel, &attributes);
    XFree(visual);

    x11->delete_window = XInternAtom(x11->display, "WM_DELETE_WINDOW", False);
    XSetWMProtocols(x11->display, x11->window, &x11->delete_window, 1);
    XStoreName(x11->display, x11->window, window->options.title);
    XMapWindow(x11->display, x11->window);
    XSync(x11->display, False);
    return eglCreateWindowSurface(window->display, window->config, x11->window, NULL);
}

static void x11_set_key(struct window *window, int keycode, bool pressed) {
    struct x11 *x11 = window->native;
    if (x11->held[keycode] != pressed) {
        x11->held[keycode] = pressed;
        window_report_key(window, keycode - EVDEV_KEYCODE_OFFSET, pressed);
    }
}

static void x11_handle_event(struct window *window, const XEvent *event) {
    const struct x11 *x11 = window->native;
    switch (event->type) {
    case KeyPress:
    case KeyRelease:
        x11_set_key(window, event->xkey.keycode, event->type == KeyPress);
        break;
    case ButtonPress:
    case ButtonRelease:
        window_report_pointer(window, event->xbutton.x, event->xbutton.y,
                              BTN_LEFT + event->xbutton.button - 1, event->type == ButtonPress);
        break;
    case MotionNotify:
        window_report_pointer(window, event->xmotion.x, event->xmotion.y, 0, false);
        break;
    case FocusOut:
        // The real releases will go to another window.
        for (int keycode = 0; keycode < KEYCODE_COUNT; keycode++) {
            x11_set_key(window, keycode, false);
        }
        break;
    case ConfigureNotify:
        window->width = event->xconfigure.width;
        window->height = event->xconfigure.height;
        break;
    case ClientMessage:
        window->closed |= (Atom)event->xclient.data.l[0] == x11->delete_window;
        break;
    case DestroyNotify:
        window->closed = true;
        break;
    default:
        break;
    }
}

static void x11_poll(struct window *window) {
    const struct x11 *x11 = window->native;
    while (XPending(x11->display)) {
        XEvent event;
        XNextEvent(x11->display, &event);
        x11_handle_event(window, &event);
    }
}

static void x11_close(struct window *window) {
    const struct x11 *x11 = window->native;
    if (x11->display) {
        // The server frees the window and the colormap with the connection.
        XCloseDisplay(x11->display);
    }
}

const struct window_backend window_module_backend = {
    .native_size = sizeof(struct x11),
    .surface_type = EGL_WINDOW_BIT,
    .open_display = x11_open_display,
    .create_surface = x11_create_surface,
    .poll = x11_poll,
    .close = x11_close,
};
