/*
 * A game's camera: each frame it polls the pointer and the keys, prints what it finds, and warps
 * the pointer back to the middle. The argument is the way: xlib, xinput, xcb, xcb-xinput or dlsym.
 */
#include "tests/programs/events/plain_window.h"

#include <X11/Xlib-xcb.h>
#include <X11/extensions/XInput2.h>
#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xinput.h>

enum {
    MIDDLE_X = 400,
    MIDDLE_Y = 300,
    CORE_POINTER = 2,
    FIXED_ONE = 1 << 16,
    KEY_CODES = 256,
};

struct input {
    int x;
    int y;
    bool has_button;
    char keys[KEY_CODES / CHAR_BIT];
};

static Display *display;
static xcb_connection_t *connection;
static Window window;
static __typeof__(XQueryPointer) *query_pointer = XQueryPointer;
static __typeof__(XQueryKeymap) *query_keymap = XQueryKeymap;
static __typeof__(XWarpPointer) *warp_pointer = XWarpPointer;

static void poll_by_xlib(struct input *input) {
    unsigned mask;
    query_pointer(display, window, &(Window){0}, &(Window){0}, &(int){0}, &(int){0}, &input->x,
                  &input->y, &mask);
    input->has_button = mask & Button1Mask;
    query_keymap(display, input->keys);
}

static void warp_by_xlib(void) {
    warp_pointer(display, None, window, 0, 0, 0, 0, MIDDLE_X, MIDDLE_Y);
}

static void poll_by_xinput(struct input *input) {
    double x;
    double y;
    XIButtonState buttons;
    XIQueryPointer(display, CORE_POINTER, window, &(Window){0}, &(Window){0}, &(double){0},
                   &(double){0}, &x, &y, &buttons, &(XIModifierState){0}, &(XIGroupState){0});
    *input = (struct input){(int)x, (int)y, XIMaskIsSet(buttons.mask, 1)};
    free(buttons.mask);
}

static void warp_by_xinput(void) {
    XIWarpPointer(display, CORE_POINTER, None, window, 0, 0, 0, 0, MIDDLE_X, MIDDLE_Y);
}

static void poll_by_xcb(struct input *input) {
    xcb_query_pointer_reply_t *pointer =
        xcb_query_pointer_reply(connection, xcb_query_pointer(connection, window), NULL);
    xcb_query_keymap_reply_t *down =
        xcb_query_keymap_reply(connection, xcb_query_keymap(connection), NULL);
    *input = (struct input){pointer->win_x, pointer->win_y, pointer->mask & XCB_BUTTON_MASK_1};
    memcpy(input->keys, down->keys, sizeof input->keys);
    free(pointer);
    free(down);
}

static void warp_by_xcb(void) {
    xcb_warp_pointer(connection, XCB_NONE, window, 0, 0, 0, 0, MIDDLE_X, MIDDLE_Y);
}

static void poll_by_xcb_xinput(struct input *input) {
    xcb_input_xi_query_pointer_reply_t *pointer = xcb_input_xi_query_pointer_reply(
        connection, xcb_input_xi_query_pointer(connection, window, CORE_POINTER), NULL);
    *input = (struct input){pointer->win_x / FIXED_ONE, pointer->win_y / FIXED_ONE,
                            xcb_input_xi_query_pointer_buttons(pointer)[0] & 1U << 1};
    free(pointer);
}

static void warp_by_xcb_xinput(void) {
    xcb_input_xi_warp_pointer(connection, XCB_NONE, window, 0, 0, 0, 0, MIDDLE_X * FIXED_ONE,
                              MIDDLE_Y * FIXED_ONE, CORE_POINTER);
}

static const struct way {
    const char *name;
    void (*poll)(struct input *input);
    void (*warp)(void);
} ways[] = {
    {"xlib", poll_by_xlib, warp_by_xlib},
    {"dlsym", poll_by_xlib, warp_by_xlib},
    {"xinput", poll_by_xinput, warp_by_xinput},
    {"xcb", poll_by_xcb, warp_by_xcb},
    {"xcb-xinput", poll_by_xcb_xinput, warp_by_xcb_xinput},
    {NULL},
};

static void report(const struct input *input) {
    if (input->x != MIDDLE_X || input->y != MIDDLE_Y) {
        printf("turns %d %d\n", input->x - MIDDLE_X, input->y - MIDDLE_Y);
    }
    if (input->has_button) {
        puts("shoots");
    }
    for (int code = 0; code < KEY_CODES; code++) {
        if (input->keys[code / CHAR_BIT] & 1 << code % CHAR_BIT) {
            printf("key %d\n", code);
        }
    }
}

int main(int argc, char **argv) {
    const struct way *way = ways;
    while (argc == 2 && way->name && strcmp(way->name, argv[1]) != 0) {
        way++;
    }
    display = XOpenDisplay(NULL);
    if (!way->name || !display) {
        errx(1, "needs a way and a display");
    }
    if (strcmp(way->name, "dlsym") == 0) {
        void *xlib = dlopen("libX11.so.6", RTLD_NOW);
        query_pointer = dlsym(xlib, "XQueryPointer");
        query_keymap = dlsym(xlib, "XQueryKeymap");
        warp_pointer = dlsym(xlib, "XWarpPointer");
    }
    XIQueryVersion(display, &(int){2}, &(int){2});
    connection = XGetXCBConnection(display);
    window = plain_window_open(connection, display, 0);
    way->warp();
    for (;;) {
        struct input input = {0};
        way->poll(&input);
        report(&input);
        if (input.x != MIDDLE_X || input.y != MIDDLE_Y) {
            way->warp();
        }
        plain_window_present();
    }
}
