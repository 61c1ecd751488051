/* The app's own Xlib connection. */
#pragma once

#include "base/symbol.h"
#include "inject/input/x11_symbols.h"

#include <X11/Xlibint.h>

#define XLIB(name) SYMBOL_ONCE(x11_look_up, name)

/* Has `callback` run as the app closes the display. Asking again changes nothing. */
void xlib_on_close(Display *display, int (*callback)(Display *display, XExtCodes *codes));

/*
 * Keeps the errors of the requests that this thread makes meanwhile from the app's handler, which
 * is left as it is. Earlier errors and other threads' reach it as usual.
 */
struct xlib_trap {
    Display *display;
    Display *outer; /* of the trap that this one lies in */
    unsigned failures_before;
};

void xlib_trap_begin(struct xlib_trap *trap, Display *display);

/* False if a request has failed. */
bool xlib_trap_end(struct xlib_trap *trap);

/*
 * After requests through Xlib. Else the next call to XCB would have to wait for whoever holds
 * XLockDisplay, and deadlock with a call to XCB of that thread's.
 */
void xlib_return_to_xcb(Display *display);
