#include "inject/input/xlib.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

enum {
    ERROR_CODES = 256,
    /* A thread that waits for events may read an error some time after its trap has ended. */
    RANGES_KEPT = 64,
};

typedef Bool error_reader(Display *display, XErrorEvent *event, xError *wire);
typedef void display_locker(Display *display);

/*
 * Attached to the display, and is used under its internal lock. Every request is made under that
 * lock too, so it belongs to the thread that took the lock last.
 */
struct errors {
    Display *display;
    error_reader *readers[ERROR_CODES];
    struct {
        unsigned long after;
        unsigned long count;
    } trapped[RANGES_KEPT];
    size_t newest;
    unsigned long sorted_up_to;
    bool is_locker_trapping;
    unsigned failures;
};

static _Atomic(display_locker *) xlibs_locker;
static THREAD_LOCAL Display *trapped_display;

void xlib_on_close(Display *display, int (*callback)(Display *display, XExtCodes *codes)) {
    for (const _XExtension *known = display->ext_procs; known; known = known->next) {
        if (known->close_display == callback) {
            return;
        }
    }
    const XExtCodes *codes = XLIB(XAddExtension)(display);
    if (codes) {
        XLIB(XESetCloseDisplay)(display, codes->extension, callback);
    }
}

static int free_errors(XExtData *data) {
    struct errors *errors = (struct errors *)data->private_data;
    if (errors->display->lock_fns) {
        errors->display->lock_fns->lock_display = xlibs_locker;
    }
    free(errors);
    return 0;
}

static struct errors *find_errors(const Display *display) {
    const XExtData *data = display->ext_data;
    while (data && data->free_private != free_errors) {
        data = data->next;
    }
    return data ? (struct errors *)data->private_data : NULL;
}

/* Gives the newest requests to the last locker. This thread has the lock now. */
static void sort_requests(struct errors *errors) {
    unsigned long after = errors->sorted_up_to;
    unsigned long count = errors->display->request - after;
    if (errors->is_locker_trapping && count) {
        size_t newest = errors->newest;
        if (errors->trapped[newest].after + errors->trapped[newest].count != after) {
            newest = (newest + 1) % RANGES_KEPT;
            errors->trapped[newest].after = after;
            errors->trapped[newest].count = 0;
        }
        errors->trapped[newest].count += count;
        errors->newest = newest;
    }
    errors->sorted_up_to = after + count;
    errors->is_locker_trapping = trapped_display == errors->display;
}

static void lock_display(Display *display) {
    display_locker *locker = xlibs_locker;
    locker(display);
    struct errors *errors = find_errors(display);
    if (errors) {
        sort_requests(errors);
    }
}

static bool is_from_glx(const Display *display, const XErrorEvent *event) {
    const _XExtension *known = display->ext_procs;
    while (known && known->codes.major_opcode != event->request_code) {
        known = known->next;
    }
    return known && known->name && strcmp(known->name, "GLX") == 0;
}

static bool is_trapped(const struct errors *errors, const XErrorEvent *event) {
    for (size_t i = 0; i < RANGES_KEPT; i++) {
        if (event->serial - errors->trapped[i].after - 1 < errors->trapped[i].count) {
            return true;
        }
    }
    /* A driver that makes an error up gives it the number of the last request, whoever made it. */
    return errors->is_locker_trapping && (long)(event->serial - errors->display->request) >= 0 &&
           is_from_glx(errors->display, event);
}

/* True has Xlib call the app's handler. */
static Bool read_error(Display *display, XErrorEvent *event, xError *wire) {
    struct errors *errors = find_errors(display);
    sort_requests(errors);
    if (is_trapped(errors, event)) {
        errors->failures++;
        return False;
    }
    return errors->readers[wire->errorCode](display, event, wire);
}

/* Under the display's internal lock. NULL when memory runs out. */
static struct errors *attach_errors(Display *display) {
    struct errors *errors = find_errors(display);
    if (errors || !display->error_vec) {
        return errors;
    }
    XExtData *data = calloc(1, sizeof *data);
    errors = data ? calloc(1, sizeof *errors) : NULL;
    if (!errors) {
        free(data);
        return NULL;
    }
    errors->display = display;
    *data = (XExtData){
        .next = display->ext_data, .free_private = free_errors, .private_data = (XPointer)errors};
    display->ext_data = data;
    for (int code = 1; code < ERROR_CODES; code++) {
        errors->readers[code] = display->error_vec[code];
        display->error_vec[code] = read_error;
    }
    if (display->lock_fns) {
        xlibs_locker = display->lock_fns->lock_display;
        display->lock_fns->lock_display = lock_display;
    }
    return errors;
}

/* Returns the number of trapped errors so far. */
static unsigned set_trapped_display(Display *display, Display *trapped) {
    LockDisplay(display);
    trapped_display = trapped;
    struct errors *errors = attach_errors(display);
    if (errors) {
        sort_requests(errors);
    }
    unsigned failures = errors ? errors->failures : 0;
    UnlockDisplay(display);
    return failures;
}

/* XNextRequest, unlike the macro, has Xlib count what a driver has sent through XCB. */
void xlib_trap_begin(struct xlib_trap *trap, Display *display) {
    if (!display->error_vec) {
        XLIB(XESetWireToError)(display, 1, NULL); /* makes the table */
    }
    XLIB(XNextRequest)(display);
    *trap = (struct xlib_trap){display, trapped_display};
    trap->failures_before = set_trapped_display(display, display);
    XLIB(XNoOp)(display); /* or the last request could be an earlier one of the app's */
}

bool xlib_trap_end(struct xlib_trap *trap) {
    Display *display = trap->display;
    if (XLIB(XNextRequest)(display) - 1 != LastKnownRequestProcessed(display)) {
        XLIB(XSync)(display, False);
    }
    return set_trapped_display(display, trap->outer) == trap->failures_before;
}

/* From X11/Xlib-xcb.h, which is a package of its own. */
xcb_connection_t *XGetXCBConnection(Display *display);

/* Without the bridge, nothing can call XCB on this connection. */
void xlib_return_to_xcb(Display *display) {
    xcb_connection_t *connection = SYMBOL_ONCE(x11_look_up, XGetXCBConnection)(display);
    if (connection) {
        SYMBOL_ONCE(x11_look_up, xcb_no_operation)(connection);
    }
}
