#include "demo/window/backend.h"

#include "xdg-shell-client.h"

#include <EGL/eglext.h>
#include <linux/input-event-codes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-egl.h>

// Listeners must take every argument of their event.
#pragma GCC diagnostic ignored "-Wunused-parameter"

struct wayland {
    struct wl_display *display;
    struct wl_registry *registry;
    struct wl_compositor *compositor;
    struct xdg_wm_base *shell;
    struct wl_seat *seat;
    struct wl_keyboard *keyboard;
    struct wl_pointer *pointer;
    int pointer_x;
    int pointer_y;
    struct wl_surface *surface;
    struct xdg_surface *shell_surface;
    struct xdg_toplevel *toplevel;
    struct wl_egl_window *egl_window;
    bool configured;
};

static struct wayland *wayland_of(const struct window *window) {
    return window->native;
}

static void on_keymap(void *window, struct wl_keyboard *keyboard, uint32_t format, int32_t fd,
                      uint32_t size) {
    close(fd);
}

static void on_enter(void *window, struct wl_keyboard *keyboard, uint32_t serial,
                     struct wl_surface *surface, struct wl_array *keys) {
}

static void on_leave(void *window, struct wl_keyboard *keyboard, uint32_t serial,
                     struct wl_surface *surface) {
}

static void on_key(void *window, struct wl_keyboard *keyboard, uint32_t serial, uint32_t time,
                   uint32_t key, uint32_t state) {
    window_report_key(window, key, state == WL_KEYBOARD_KEY_STATE_PRESSED);
}

static void on_modifiers(void *window, struct wl_keyboard *keyboard, uint32_t serial,
                         uint32_t depressed, uint32_t latched, uint32_t locked, uint32_t group) {
}

static const struct wl_keyboard_listener keyboard_listener = {
    .keymap = on_keymap,
    .enter = on_enter,
    .leave = on_leave,
    .key = on_key,
    .modifiers = on_modifiers,
};

static void on_motion(void *window, struct wl_pointer *pointer, uint32_t time, wl_fixed_t x,
                      wl_fixed_t y) {
    struct wayland *wayland = wayland_of(window);
    wayland->pointer_x = wl_fixed_to_int(x);
    wayland->pointer_y = wl_fixed_to_int(y);
    window_report_pointer(window, wayland->pointer_x, wayland->pointer_y, 0, false);
}

static void on_pointer_enter(void *window, struct wl_pointer *pointer, uint32_t serial,
                             struct wl_surface *surface, wl_fixed_t x, wl_fixed_t y) {
    wayland_of(window)->pointer_x = wl_fixed_to_int(x);
    wayland_of(window)->pointer_y = wl_fixed_to_int(y);
}

static void on_pointer_leave(void *window, struct wl_pointer *pointer, uint32_t serial,
                             struct wl_surface *surface) {
}

static void on_button(void *window, struct wl_pointer *pointer, uint32_t serial, uint32_t time,
                      uint32_t button, uint32_t state) {
    const struct wayland *wayland = wayland_of(window);
    window_report_pointer(window, wayland->pointer_x, wayland->pointer_y, button,
                          state == WL_POINTER_BUTTON_STATE_PRESSED);
}

static void on_axis(void *window, struct wl_pointer *pointer, uint32_t time, uint32_t axis,
                    wl_fixed_t value) {
    on_button(window, pointer, 0, time, BTN_WHEEL, WL_POINTER_BUTTON_STATE_PRESSED);
}

static const struct wl_pointer_listener pointer_listener = {
    .enter = on_pointer_enter,
    .leave = on_pointer_leave,
    .motion = on_motion,
    .button = on_button,
    .axis = on_axis,
};

static void on_capabilities(void *window, struct wl_seat *seat, uint32_t capabilities) {
    struct wayland *wayland = wayland_of(window);
    const bool has_keyboard = capabilities & WL_SEAT_CAPABILITY_KEYBOARD;
    if (has_keyboard && !wayland->keyboard) {
        wayland->keyboard = wl_seat_get_keyboard(seat);
        wl_keyboard_add_listener(wayland->keyboard, &keyboard_listener, window);
    } else if (!has_keyboard && wayland->keyboard) {
        wl_keyboard_destroy(wayland->keyboard);
        wayland->keyboard = NULL;
    }
    if ((capabilities & WL_SEAT_CAPABILITY_POINTER) && !wayland->pointer) {
        wayland->pointer = wl_seat_get_pointer(seat);
        wl_pointer_add_listener(wayland->pointer, &pointer_listener, window);
    }
}

static const struct wl_seat_listener seat_listener = {.capabilities = on_capabilities};

static void on_ping(void *window, struct xdg_wm_base *shell, uint32_t serial) {
    xdg_wm_base_pong(shell, serial);
}

static const struct xdg_wm_base_listener shell_listener = {.ping = on_ping};

// The lowest versions that will do, since they send only the events that are handled here.
static void on_global(void *window, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version) {
    struct wayland *wayland = wayland_of(window);
    if (strcmp(interface, wl_compositor_interface.name) == 0) {
        wayland->compositor = wl_registry_bind(registry, name, &wl_compositor_interface,
                                               WL_SURFACE_SET_BUFFER_SCALE_SINCE_VERSION);
    } else if (strcmp(interface, xdg_wm_base_interface.name) == 0) {
        wayland->shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
        xdg_wm_base_add_listener(wayland->shell, &shell_listener, window);
    } else if (strcmp(interface, wl_seat_interface.name) == 0 && !wayland->seat) {
        wayland->seat = wl_registry_bind(registry, name, &wl_seat_interface, 1);
        wl_seat_add_listener(wayland->seat, &seat_listener, window);
    }
}

static void on_global_remove(void *window, struct wl_registry *registry, uint32_t name) {
}

static const struct wl_registry_listener registry_listener = {
    .global = on_global,
    .global_remove = on_global_remove,
};

static void on_surface_configure(void *data, struct xdg_surface *shell_surface, uint32_t serial) {
    const struct window *window = data;
    struct wayland *wayland = wayland_of(window);
    xdg_surface_ack_configure(shell_surface, serial);
    wl_egl_window_resize(wayland->egl_window, window->width, window->height, 0, 0);
    wayland->configured = true;
}

static const struct xdg_surface_listener surface_listener = {.configure = on_surface_configure};

static void on_toplevel_configure(void *data, struct xdg_toplevel *toplevel, int32_t width,
                                  int32_t height, struct wl_array *states) {
    struct window *window = data;
    int scale = window->options.buffer_scale;
    // Zero leaves the choice to the client.
    window->width = width > 0 ? width * scale : window->width;
    window->height = height > 0 ? height * scale : window->height;
}

static void on_toplevel_close(void *data, struct xdg_toplevel *toplevel) {
    struct window *window = data;
    window->closed = true;
}

static const struct xdg_toplevel_listener toplevel_listener = {
    .configure = on_toplevel_configure,
    .close = on_toplevel_close,
};

static EGLDisplay wayland_open_display(struct window *window) {
    struct wayland *wayland = wayland_of(window);
    wayland->display = wl_display_connect(NULL);
    if (!wayland->display) {
        warn("cannot connect to the Wayland compositor; check WAYLAND_DISPLAY");
        return EGL_NO_DISPLAY;
    }
    wayland->registry = wl_display_get_registry(wayland->display);
    wl_registry_add_listener(wayland->registry, &registry_listener, window);
    wl_display_roundtrip(wayland->display);
    if (!wayland->compositor || !wayland->shell) {
        warnx("the Wayland compositor does not offer xdg-shell");
        return EGL_NO_DISPLAY;
    }
    return window_get_platform_display(EGL_PLATFORM_WAYLAND_KHR, wayland->display);
}

static EGLSurface wayland_create_surface(struct window *window) {
    struct wayland *wayland = wayland_of(window);
    wayland->surface = wl_compositor_create_surface(wayland->compositor);
    wl_surface_set_buffer_scale(wayland->surface, window->options.buffer_scale);
    wayland->egl_window = wl_egl_window_create(wayland->surface, window->width, window->height);
    if (!wayland->egl_window) {
        warnx("cannot create a %dx%d Wayland window", window->width, window->height);
        return EGL_NO_SURFACE;
    }
    wayland->shell_surface = xdg_wm_base_get_xdg_surface(wayland->shell, wayland->surface);
    xdg_surface_add_listener(wayland->shell_surface, &surface_listener, window);
    wayland->toplevel = xdg_surface_get_toplevel(wayland->shell_surface);
    xdg_toplevel_add_listener(wayland->toplevel, &toplevel_listener, window);
    xdg_toplevel_set_title(wayland->toplevel, window->options.title);
    xdg_toplevel_set_app_id(wayland->toplevel, window->options.title);
    wl_surface_commit(wayland->surface);

    // Attaching a buffer before the first configure event is a protocol error.
    while (!wayland->configured) {
        if (wl_display_dispatch(wayland->display) < 0) {
            warn("lost the Wayland connection");
            return EGL_NO_SURFACE;
        }
    }
    return eglCreateWindowSurface(window->display, window->config,
                                  (EGLNativeWindowType)wayland->egl_window, NULL);
}

static void wayland_poll(struct window *window) {
    struct wl_display *display = wayland_of(window)->display;
    while (wl_display_prepare_read(display) != 0) {
        if (wl_display_dispatch_pending(display) < 0) {
            window->closed = true;
            return;
        }
    }
    wl_display_flush(display);
    struct pollfd connection = {.fd = wl_display_get_fd(display), .events = POLLIN};
    if (poll(&connection, 1, 0) > 0) {
        wl_display_read_events(display);
    } else {
        wl_display_cancel_read(display);
    }
    if (wl_display_dispatch_pending(display) < 0) {
        window->closed = true;
    }
}

static void wayland_close(struct window *window) {
    const struct wayland *wayland = wayland_of(window);
    if (wayland->egl_window) {
        wl_egl_window_destroy(wayland->egl_window);
    }
    // Only the client's side needs freeing: the compositor frees its own on disconnection.
    void *proxies[] = {
        wayland->toplevel, wayland->shell_surface, wayland->surface,
        wayland->keyboard, wayland->pointer,       wayland->seat,
        wayland->shell,    wayland->compositor,    wayland->registry,
    };
    for (size_t i = 0; i < sizeof proxies / sizeof proxies[0]; i++) {
        if (proxies[i]) {
            wl_proxy_destroy(proxies[i]);
        }
    }
    if (wayland->display) {
        wl_display_disconnect(wayland->display);
    }
}

const struct window_backend window_module_backend = {
    .native_size = sizeof(struct wayland),
    .surface_type = EGL_WINDOW_BIT,
    .open_display = wayland_open_display,
    .create_surface = wayland_create_surface,
    .poll = wayland_poll,
    .close = wayland_close,
};
