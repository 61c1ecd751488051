/* Which events of the app's own wl_touch reach it. A touch is shown or hidden as a whole. */
#pragma once

#include "inject/input/wayland_library.h"

enum touch_verdict {
    TOUCH_PASSES,
    TOUCH_IS_HIDDEN,
    TOUCH_ENDS_GESTURE, /* it passes, but must tap nothing */
};

enum touch_verdict wayland_touch_filter(struct wl_display *display, const struct wl_proxy *proxy,
                                        const char *event, const union wl_argument *values);

/* As the app destroys it. */
void wayland_touch_filter_forget(const struct wl_proxy *proxy);
