#include "inject/input/wayland_library.h"

static struct app_library library = {"libwayland-client.so.0"};

void *wayland_look_up(const char *name) {
    void *address = symbol_next(name);
    address = address ? address : symbol_in_app_library(&library, name);
    return address ? address : symbol_anywhere(name);
}

/* How every proxy began before 1.23, which added the accessor. */
struct proxy_before_1_23 {
    const struct wl_interface *interface;
    const void *implementation;
    uint32_t id;
    struct wl_display *display;
};

struct wl_display *wayland_display_of(struct wl_proxy *proxy) {
    struct wl_display *(*get)(struct wl_proxy *) =
        symbol_in_app_library(&library, "wl_proxy_get_display");
    return get ? get(proxy) : ((struct proxy_before_1_23 *)proxy)->display;
}

struct wl_proxy *wayland_ask_display(struct wl_display *display, struct wl_event_queue *queue,
                                     uint32_t request, const char *interface) {
    struct wl_proxy *wrapper = WAYLAND(wl_proxy_create_wrapper)(display);
    if (!wrapper) {
        return NULL;
    }
    WAYLAND(wl_proxy_set_queue)(wrapper, queue);
    struct wl_proxy *made =
        WAYLAND(wl_proxy_marshal_constructor)(wrapper, request, wayland_look_up(interface), NULL);
    WAYLAND(wl_proxy_wrapper_destroy)(wrapper);
    return made;
}
