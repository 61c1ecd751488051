/*
 * Prints its pings and its pointer's relative motion, and ends on a close request. It aborts if a
 * listener runs inside its swap. While a file named "busy" exists it reads events but dispatches
 * none. With the argument "lock" it locks the pointer; with "thread" another thread does the
 * reading. With "touch" it prints its touches, and with "buttons" its pointer's presses. While a
 * file named "idle" exists it only waits for events. TEST_TRANSFORM is its buffer's transform.
 */
#include "pointer-constraints-unstable-v1-client.h"
#include "relative-pointer-unstable-v1-client.h"
#include "xdg-shell-client.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wayland-egl.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static struct wl_display *display;
static struct wl_compositor *compositor;
static struct xdg_wm_base *shell;
static struct wl_seat *seat;
static struct zwp_pointer_constraints_v1 *constraints;
static struct zwp_relative_pointer_manager_v1 *relative_pointers;
static bool is_dispatching;
static bool is_closed;

static void print_touch(const char *name, const union wl_argument *values) {
    if (strcmp(name, "down") == 0) {
        printf("down %d %d\n", wl_fixed_to_int(values[4].f), wl_fixed_to_int(values[5].f));
    } else if (strcmp(name, "motion") == 0) {
        printf("move %d %d\n", wl_fixed_to_int(values[2].f), wl_fixed_to_int(values[3].f));
    } else if (strcmp(name, "frame") != 0) {
        puts(name);
    }
}

static int on_pointer_event(const void *data, void *proxy, uint32_t opcode,
                            const struct wl_message *message, union wl_argument *values) {
    static int position[2];
    bool is_enter = strcmp(message->name, "enter") == 0;
    if (is_enter || strcmp(message->name, "motion") == 0) {
        position[0] = wl_fixed_to_int(values[1 + is_enter].f);
        position[1] = wl_fixed_to_int(values[2 + is_enter].f);
    } else if (strcmp(message->name, "button") == 0) {
        printf("%s %d %d\n", values[3].u ? "down" : "up", position[0], position[1]);
    }
    return 0;
}

/* As a toolkit whose state is borrowed for the length of a dispatch. */
static int on_event(const void *data, void *proxy, uint32_t opcode,
                    const struct wl_message *message, union wl_argument *values) {
    if (!is_dispatching) {
        abort();
    }
    if (strcmp(wl_proxy_get_class(proxy), "wl_touch") == 0) {
        print_touch(message->name, values);
    } else if (strcmp(message->name, "ping") == 0) {
        printf("ping %u\n", values[0].u);
        xdg_wm_base_pong(proxy, values[0].u);
    } else if (strcmp(message->name, "relative_motion") == 0) {
        printf("turns %d\n", wl_fixed_to_int(values[4].f));
    } else if (strcmp(message->name, "locked") == 0) {
        puts("locked");
    } else if (strcmp(message->name, "close") == 0) {
        is_closed = true;
    } else if (strcmp(wl_proxy_get_class(proxy), "xdg_surface") == 0) {
        xdg_surface_ack_configure(proxy, values[0].u);
    }
    return 0;
}

static void *follow(void *proxy) {
    wl_proxy_add_dispatcher(proxy, on_event, NULL, NULL);
    return proxy;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version) {
    const struct {
        const struct wl_interface *interface;
        void *pointer;
    } globals[] = {
        {&wl_compositor_interface, &compositor},
        {&xdg_wm_base_interface, &shell},
        {&wl_seat_interface, &seat},
        {&zwp_pointer_constraints_v1_interface, &constraints},
        {&zwp_relative_pointer_manager_v1_interface, &relative_pointers},
    };
    for (size_t i = 0; i < sizeof globals / sizeof globals[0]; i++) {
        if (strcmp(interface, globals[i].interface->name) == 0) {
            uint32_t wanted = globals[i].pointer == &compositor ? 2 : 1;
            void *proxy = follow(wl_registry_bind(registry, name, globals[i].interface, wanted));
            memcpy(globals[i].pointer, &proxy, sizeof proxy);
        }
    }
}

static void on_global_remove(void *data, struct wl_registry *registry, uint32_t name) {
}

static void dispatch(void) {
    is_dispatching = true;
    if (wl_display_roundtrip(display) < 0) {
        errx(1, "lost the compositor");
    }
    is_dispatching = false;
}

static void draw(EGLDisplay egl, EGLSurface window) {
    glClearColor(0, 0.2f, 0.3f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(egl, window);
}

/* Its last frame follows a pause, so vhud keeps that one however long it has been drawing. */
static void rest(EGLDisplay egl, EGLSurface window) {
    const int pause_ms = 250;
    static bool has_said;
    if (!has_said) {
        poll(&(struct pollfd){wl_display_get_fd(display)}, 1, pause_ms);
        draw(egl, window);
        has_said = puts("idle") >= 0;
    }
    is_dispatching = true;
    if (wl_display_dispatch(display) < 0) {
        errx(1, "lost the compositor");
    }
    is_dispatching = false;
}

static void *read_events(void *queue) {
    while (wl_display_dispatch_queue(display, queue) >= 0) {
    }
    return NULL;
}

static EGLSurface create_egl_surface(EGLDisplay egl, struct wl_surface *surface) {
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config;
    eglInitialize(egl, NULL, NULL);
    eglChooseConfig(egl, wanted, &config, 1, &(EGLint){0});
    EGLSurface window =
        eglCreatePlatformWindowSurface(egl, config, wl_egl_window_create(surface, 800, 600), NULL);
    if (!eglMakeCurrent(egl, window, window, eglCreateContext(egl, config, NULL, version))) {
        errx(1, "no EGL context");
    }
    return window;
}

int main(int argc, char **argv) {
    static const struct wl_registry_listener listener = {on_global, on_global_remove};
    const useconds_t rest_us = 20000;
    setvbuf(stdout, NULL, _IOLBF, 0);
    display = wl_display_connect(NULL);
    if (argc != 2 || !display) {
        errx(1, "needs a way and a compositor");
    }
    wl_registry_add_listener(wl_display_get_registry(display), &listener, NULL);
    dispatch();
    struct wl_surface *surface = wl_compositor_create_surface(compositor);
    follow(xdg_surface_get_toplevel(follow(xdg_wm_base_get_xdg_surface(shell, surface))));
    const char *transform = getenv("TEST_TRANSFORM");
    if (transform) {
        wl_surface_set_buffer_transform(surface, atoi(transform));
    }
    wl_surface_commit(surface);
    dispatch();
    struct wl_event_queue *unread = wl_display_create_queue(display);
    if (strcmp(argv[1], "thread") == 0) {
        pthread_create(&(pthread_t){0}, NULL, read_events, wl_display_create_queue(display));
    }
    EGLDisplay egl = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, display, NULL);
    EGLSurface window = create_egl_surface(egl, surface);
    eglSwapBuffers(egl, window);
    dispatch();
    if (strcmp(argv[1], "lock") == 0) {
        struct wl_pointer *pointer = wl_seat_get_pointer(seat);
        follow(zwp_relative_pointer_manager_v1_get_relative_pointer(relative_pointers, pointer));
        follow(zwp_pointer_constraints_v1_lock_pointer(
            constraints, surface, pointer, NULL, ZWP_POINTER_CONSTRAINTS_V1_LIFETIME_PERSISTENT));
    }
    if (strcmp(argv[1], "touch") == 0) {
        follow(wl_seat_get_touch(seat));
    } else if (strcmp(argv[1], "buttons") == 0) {
        wl_proxy_add_dispatcher((void *)wl_seat_get_pointer(seat), on_pointer_event, NULL, NULL);
    }
    while (!is_closed) {
        while (access("idle", F_OK) == 0) {
            rest(egl, window);
        }
        draw(egl, window);
        usleep(rest_us);
        if (access("busy", F_OK) == 0) {
            wl_display_roundtrip_queue(display, unread);
            puts("busy");
        } else {
            dispatch();
        }
    }
    puts("closed");
    return 0;
}
