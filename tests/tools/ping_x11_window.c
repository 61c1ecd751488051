/* Usage: ping_x11_window ID NUMBER. Pings a window as a window manager does, and awaits the answer.
 */
#include <X11/Xlib.h>
#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    Display *display = XOpenDisplay(NULL);
    if (argc != 3 || !display) {
        errx(1, "needs a window, a number and a display");
    }
    long window = atol(argv[1]);
    long number = atol(argv[2]);
    XEvent event = {
        .xclient = {
            .type = ClientMessage,
            .window = window,
            .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
            .format = 32,
            .data.l = {(long)XInternAtom(display, "_NET_WM_PING", False), number, window},
        }};
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    XSendEvent(display, window, False, NoEventMask, &event);
    do {
        XNextEvent(display, &event);
    } while (event.type != ClientMessage || event.xclient.data.l[1] != number ||
             event.xclient.data.l[2] != window);
    XCloseDisplay(display);
    return 0;
}
