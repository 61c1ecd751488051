/*
 * Usage: grabs_the_server xlib|xcb. As a screen locker may, it holds the server from before its
 * first frame to its fifth, and again for frames 8 to 12. Then it goes on for ever. During each
 * grab it ungrabs on another connection and closes that, which does not end the grab.
 */
#include "tests/programs/events/plain_window.h"

#include <X11/Xlib-xcb.h>
#include <stdio.h>
#include <string.h>

static void set_grab(Display *display, bool uses_xlib, bool grabs) {
    xcb_connection_t *other = grabs ? xcb_connect(NULL, NULL) : NULL;
    if (uses_xlib) {
        (grabs ? XGrabServer : XUngrabServer)(display);
    } else {
        (grabs ? xcb_grab_server : xcb_ungrab_server)(XGetXCBConnection(display));
    }
    if (grabs) {
        XSync(display, False);
        xcb_ungrab_server(other);
        xcb_disconnect(other);
    }
}

int main(int count, char **arguments) {
    Display *display = XOpenDisplay(NULL);
    if (count != 2 || !display) {
        return 1;
    }
    plain_window_open(XGetXCBConnection(display), display, 0);
    for (int frame = 1;; frame++) {
        if (frame == 1 || frame == 6 || frame == 8 || frame == 13) {
            set_grab(display, strcmp(arguments[1], "xlib") == 0, frame == 1 || frame == 8);
        }
        plain_window_present();
        printf("frame %d\n", frame);
    }
}
