#include "tests/programs/support/glx_window.h"

#include <GL/glx.h>
#include <X11/extensions/XInput2.h>
#include <err.h>
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct window_options options;
static Display *display;
static Window window;
static GLXDrawable drawable;
static GLXContext context;

static bool is_variant(const char *name) {
    const char *variant = getenv("TEST_GLX");
    return variant && strcmp(variant, name) == 0;
}

static GLXFBConfig choose_config(void) {
    const int wanted[][2] = {
        {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PBUFFER_BIT},
        {GLX_DOUBLEBUFFER, !is_variant("single-buffer")},
        {GLX_RED_SIZE, 8},
        {GLX_DEPTH_SIZE, options.depth_bits},
        {GLX_STENCIL_SIZE, options.stencil_bits},
        {GLX_SAMPLES, options.samples},
        {is_variant("swap-copy") ? GLX_SWAP_METHOD_OML : None, GLX_SWAP_COPY_OML},
        {None},
    };
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(display, 0, (const int *)wanted, &count);
    if (count == 0) {
        errx(1, "no GLX config");
    }
    return configs[0];
}

static void create_window(const XVisualInfo *visual) {
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, DefaultRootWindow(display), visual->visual, AllocNone),
        .event_mask = KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask |
                      PointerMotionMask | StructureNotifyMask,
    };
    window = XCreateWindow(display, DefaultRootWindow(display), 0, 0, options.width, options.height,
                           0, visual->depth, InputOutput, visual->visual,
                           CWColormap | CWEventMask | CWBorderPixel, &attributes);
    XStoreName(display, window, options.title);
    XMapWindow(display, window);
    XSync(display, False);
}

/* As a game in full screen does. */
static void grab_input(void) {
    unsigned char raw_motion[XIMaskLen(XI_RawMotion)] = {0};
    XISetMask(raw_motion, XI_RawMotion);
    XIQueryVersion(display, &(int){2}, &(int){2});
    XISelectEvents(display, DefaultRootWindow(display),
                   &(XIEventMask){XIAllMasterDevices, sizeof raw_motion, raw_motion}, 1);
    XGrabKeyboard(display, window, True, GrabModeAsync, GrabModeAsync, CurrentTime);
    XGrabPointer(display, window, True, ButtonPressMask | ButtonReleaseMask | PointerMotionMask,
                 GrabModeAsync, GrabModeAsync, window, None, CurrentTime);
}

static GLXContext create_context(GLXFBConfig config, XVisualInfo *visual, bool is_core) {
    const int core[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                        3,
                        GLX_CONTEXT_MINOR_VERSION_ARB,
                        3,
                        getenv("TEST_NO_ERROR") ? GLX_CONTEXT_OPENGL_NO_ERROR_ARB : None,
                        True,
                        None};
    const int es[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 2, GLX_CONTEXT_PROFILE_MASK_ARB,
                      GLX_CONTEXT_ES2_PROFILE_BIT_EXT, None};
    if (!is_core && !options.gles_major) {
        return glXCreateContext(display, visual, NULL, True);
    }
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddress(
        (const GLubyte *)"glXCreateContextAttribsARB");
    return create(display, config, NULL, True, is_core ? core : es);
}

static void open_window(const struct window_options *wanted, bool is_core) {
    options = *wanted;
    display = XOpenDisplay(NULL);
    if (!display) {
        errx(1, "no X display");
    }
    GLXFBConfig config = choose_config();
    XVisualInfo *visual = glXGetVisualFromFBConfig(display, config);
    if (is_variant("pbuffer")) {
        const int size[] = {GLX_PBUFFER_WIDTH, options.width, GLX_PBUFFER_HEIGHT, options.height,
                            None};
        drawable = glXCreatePbuffer(display, config, size);
    } else {
        create_window(visual);
        drawable =
            is_variant("glx-window") ? glXCreateWindow(display, config, window, NULL) : window;
    }
    context = create_context(config, visual, is_core);
    glXMakeContextCurrent(display, drawable, drawable, context);
    if (is_variant("grab")) {
        grab_input();
    }
}

static void report_raw_motion(XGenericEventCookie *cookie) {
    if (XGetEventData(display, cookie)) {
        const XIRawEvent *raw = cookie->data;
        if (raw->raw_values[0] != 0) {
            printf("raw motion %.0f\n", raw->raw_values[0]);
        }
        XFreeEventData(display, cookie);
    }
}

static bool poll_window(int *width, int *height) {
    const int evdev_to_x11 = 8;
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == KeyPress || event.type == KeyRelease) {
            options.on_key(NULL, (int)event.xkey.keycode - evdev_to_x11, event.type == KeyPress);
        } else if (event.type >= ButtonPress && event.type <= MotionNotify) {
            int button = event.type == MotionNotify ? 0 : BTN_LEFT + event.xbutton.button - 1;
            options.on_pointer(NULL, event.xbutton.x, event.xbutton.y, button,
                               event.type == ButtonPress);
        } else if (event.type == ConfigureNotify) {
            *width = event.xconfigure.width;
            *height = event.xconfigure.height;
        } else if (event.type == GenericEvent) {
            report_raw_motion(&event.xcookie);
        } else if (event.type == ClientMessage) {
            return false;
        }
    }
    return true;
}

/* What is current lives until it is released, and binding it again releases nothing. */
static void destroy_and_bind_again(void) {
    const int fatal_swap = 3;
    static int swaps;
    if (++swaps == fatal_swap) {
        glXDestroyContext(display, context);
    }
    glXMakeCurrent(display, drawable, context);
}

static void swap(void) {
    if (is_variant("destroyed-context")) {
        destroy_and_bind_again();
    }
    if (is_variant("swap-unbound")) {
        glXMakeCurrent(display, None, NULL);
    }
    glXSwapBuffers(display, drawable);
    if (is_variant("swap-unbound")) {
        printf("still unbound %d\n", glXGetCurrentContext() == NULL);
        glXMakeCurrent(display, drawable, context);
    }
    if (glXGetCurrentContext() != context || glXGetCurrentDrawable() != drawable) {
        errx(1, "the swap changed what is current");
    }
}

static void close_window(void) {
    glXMakeCurrent(display, None, NULL);
    if (!is_variant("destroyed-context")) {
        glXDestroyContext(display, context);
    }
    XCloseDisplay(display);
}

const struct glx_window_functions glx_window_functions = {open_window, poll_window, swap,
                                                          close_window};
