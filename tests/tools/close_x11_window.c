/* Usage: close_x11_window ID. Asks a window to close, as a window manager does. */
#include <X11/Xlib.h>
#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    Display *display = XOpenDisplay(NULL);
    if (argc != 2 || !display) {
        errx(1, "needs a window and a display");
    }
    XEvent request = {.xclient = {
                          .type = ClientMessage,
                          .window = strtoul(argv[1], NULL, 10),
                          .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                          .format = 32,
                          .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)},
                      }};
    XSendEvent(display, request.xclient.window, False, NoEventMask, &request);
    XCloseDisplay(display);
    return 0;
}
