// A window with a current GL context, on Wayland, X11 or a pbuffer.
#pragma once

#include <EGL/egl.h>
#include <stdbool.h>

struct window;

struct window_options {
    // "wayland", "x11" or "pbuffer". NULL picks by WAYLAND_DISPLAY, then DISPLAY.
    const char *platform;
    const char *title;
    int width;
    int height;
    int buffer_scale; // For a HiDPI screen on Wayland; 0 means 1. Sizes stay in pixels.
    int gles_major;   // 0 for desktop GL
    // Optional. They replace the usual ones.
    const EGLint *context_attributes;
    int depth_bits;
    int stencil_bits;
    int samples;
    // Optional. Called from window_poll with an evdev key code; auto-repeats are left out.
    void (*on_key)(void *user_data, int key, bool pressed);
    // Optional. `button` is an evdev code, or 0 for a motion.
    void (*on_pointer)(void *user_data, int x, int y, int button, bool pressed);
    void *user_data;
};

// The platform names in order of preference; NULL past the last.
const char *window_platform_name(int index);

// Makes the new context current. On failure, prints the cause and returns NULL.
struct window *window_create(const struct window_options *options);

// Terminates the EGL display, which all the pbuffer windows of a process share. Accepts NULL.
void window_destroy(struct window *window);

// Handles pending events without blocking. False once the window has been closed.
bool window_poll(struct window *window);

bool window_swap(struct window *window);
void window_size(const struct window *window, int *width, int *height);

// False for a pbuffer.
bool window_is_on_screen(const struct window *window);

EGLDisplay window_egl_display(const struct window *window);
EGLSurface window_egl_surface(const struct window *window);
EGLContext window_egl_context(const struct window *window);
EGLConfig window_egl_config(const struct window *window);
