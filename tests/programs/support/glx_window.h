/*
 * A window through GLX, in a module of its own so that other programs need no X11. TEST_GLX chooses
 * a variant: glx-window, single-buffer, swap-copy, swap-unbound, pbuffer or grab.
 */
#pragma once

#include "demo/window/window.h"

struct glx_window_functions {
    void (*open)(const struct window_options *options, bool is_core);
    bool (*poll)(int *width, int *height);
    void (*swap)(void);
    void (*close)(void);
};

extern const struct glx_window_functions glx_window_functions;
