#include "inject/input/xlib.h"

void *xlib_look_up(const char *name) {
    static struct app_library xlib = {"libX11.so.6"};
    return symbol_in_app_library(&xlib, name);
}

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

static Bool take_error(Display *display, xReply *reply, char *bytes, int size, XPointer data) {
    (void)bytes;
    (void)size;
    struct xlib_trap *trap = (struct xlib_trap *)data;
    /* A driver that makes an error up gives it the number of the last request. */
    uint16_t sent = (uint16_t)(display->request - trap->first_request + 1);
    uint16_t place = (uint16_t)(reply->generic.sequenceNumber - trap->first_request);
    bool is_ours = reply->generic.type == X_Error && place <= sent;
    trap->has_failed |= is_ours;
    return is_ours;
}

void xlib_trap_begin(struct xlib_trap *trap, Display *display) {
    XLIB(XNoOp)(display);
    LockDisplay(display);
    *trap = (struct xlib_trap){
        display, {display->async_handlers, take_error, (XPointer)trap}, display->request};
    display->async_handlers = &trap->handler;
    UnlockDisplay(display);
}

bool xlib_trap_end(struct xlib_trap *trap) {
    Display *display = trap->display;
    if (LastKnownRequestProcessed(display) != display->request) {
        XLIB(XSync)(display, False);
    }
    LockDisplay(display);
    XLIB(_XDeqAsyncHandler)(display, &trap->handler);
    UnlockDisplay(display);
    return !trap->has_failed;
}
