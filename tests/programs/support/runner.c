#include "gl/fence_race.h"
#include "gl/quirks.h"
#include "tests/programs/support/glx_window.h"
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int scene_width = 640;
int scene_height = 480;
struct window *scene_window;
static const struct glx_window_functions *glx;

bool scene_is_told(const char *variable, const char *value) {
    const char *told = getenv(variable);
    return told && strcmp(told, value) == 0;
}

int scene_told_number(const char *variable, int otherwise) {
    const char *told = getenv(variable);
    return told ? atoi(told) : otherwise;
}

static void print_key(void *data, int key, bool is_pressed) {
    (void)data;
    printf("key %d %s\n", key, is_pressed ? "down" : "up");
}

static void print_pointer(void *data, int x, int y, int button, bool is_pressed) {
    (void)data;
    printf("pointer %d %d %s\n", x, y, !button ? "moves" : is_pressed ? "down" : "up");
}

static void open_window(void) {
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                  EGL_NONE};
    static const EGLint unchecked[] = {EGL_CONTEXT_MAJOR_VERSION,
                                       3,
                                       EGL_CONTEXT_MINOR_VERSION,
                                       3,
                                       EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                                       EGL_TRUE,
                                       EGL_NONE};
    static const EGLint compat[] = {EGL_NONE};
    bool is_core = scene_is_told("TEST_API", "core");
    bool is_desktop = is_core || scene_is_told("TEST_API", "compat");
    const char *size = getenv("TEST_SIZE");
    if (size) {
        sscanf(size, "%dx%d", &scene_width, &scene_height);
    }
    bool is_deep = getenv("TEST_DEEP");
    struct window_options options = {
        .platform = getenv("TEST_PLATFORM"),
        .title = "scene",
        .width = scene_width,
        .height = scene_height,
        .buffer_scale = scene_is_told("TEST_SCALE", "2") ? 2 : 1,
        .gles_major = is_desktop ? 0 : 2,
        .context_attributes = !is_desktop               ? NULL
                              : getenv("TEST_NO_ERROR") ? unchecked
                              : is_core                 ? core
                                                        : compat,
        .depth_bits = is_deep ? 32 : 24,
        .stencil_bits = is_deep ? 0 : 8,
        .samples = scene.samples,
        .on_key = print_key,
        .on_pointer = print_pointer,
    };
    if (scene_is_told("TEST_PLATFORM", "glx")) {
        glx = dlsym(dlopen("glx_window.so", RTLD_NOW), "glx_window_functions");
        if (!glx) {
            errx(1, "%s", dlerror());
        }
        glx->open(&options, is_core);
    } else if (!(scene_window = window_create(&options))) {
        exit(1);
    }
    if (is_core) {
        GLuint arrays;
        glGenVertexArrays(1, &arrays);
        glBindVertexArray(arrays);
    }
}

/* A run that others are compared with must survive the driver. Under vhud, that is vhud's job. */
static void close_fence_race_if_alone(void) {
    const char *vendor = (const char *)glGetString(GL_VENDOR);
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (!getenv("LD_PRELOAD") && gl_quirks_detect(vendor, renderer, "").frees_fences_early) {
        gl_fence_race_close(vendor);
    }
}

static bool poll_window(void) {
    if (glx) {
        return glx->poll(&scene_width, &scene_height);
    }
    bool is_open = window_poll(scene_window);
    window_size(scene_window, &scene_width, &scene_height);
    return is_open;
}

/* It swaps a small pbuffer, from a context that shares nothing. */
static void *swap_for_scene(void *barrier) {
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8,
        EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = window_egl_display(scene_window);
    EGLConfig config;
    eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, config, EGL_NO_CONTEXT, version));
    for (;;) {
        eglSwapBuffers(display, surface);
        pthread_barrier_wait(barrier);
        pthread_barrier_wait(barrier);
    }
    return NULL;
}

static void swap_on_thread(void) {
    static pthread_barrier_t barrier;
    static bool has_thread;
    if (has_thread) {
        pthread_barrier_wait(&barrier);
    } else {
        has_thread = true;
        pthread_barrier_init(&barrier, NULL, 2);
        pthread_create(&(pthread_t){0}, NULL, swap_for_scene, &barrier);
    }
    pthread_barrier_wait(&barrier);
}

void scene_swap(void) {
    if (glx) {
        glx->swap();
    } else if (scene_is_told("TEST_SWAPPER", "thread")) {
        swap_on_thread();
    } else {
        window_swap(scene_window);
    }
}

void scene_renew_context(void) {
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = window_egl_display(scene_window);
    EGLSurface surface = window_egl_surface(scene_window);
    EGLContext old = eglGetCurrentContext();
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version));
    eglDestroyContext(display, old);
}

static void run_frame(int frame, bool observes) {
    int rest_ms = scene_told_number("TEST_REST_MS", observes || scene.never_rests ? 0 : 12);
    glViewport(0, 0, scene_width, scene_height);
    scene.draw(frame);
    if (observes) {
        printf("frame %d pixels %08x\n", frame, observe_pixels(scene_width, scene_height));
    }
    if (rest_ms > 0) {
        usleep((useconds_t)rest_ms * 1000);
    }
    if (scene.present) {
        scene.present(frame);
    } else {
        scene_swap();
    }
    if (observes) {
        EGLint egl_error = eglGetError();
        GLenum gl_error = glGetError();
        printf("errors %x %x state %08x\n", egl_error, gl_error, observe_state());
    }
}

/* As an event loop does, it reads its window's events meanwhile. */
static void wait_for_request(int frame) {
    printf("idle after frame %d\n", frame);
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 20) == 0) {
        poll_window();
    }
    if (read(STDIN_FILENO, &(char){0}, 1) != 1) {
        exit(0);
    }
}

int main(void) {
    int frames = scene_told_number("TEST_FRAMES", 8);
    setvbuf(stdout, NULL, _IOLBF, 0);
    open_window();
    close_fence_race_if_alone();
    paint_set_up();
    if (scene.set_up) {
        scene.set_up();
    }
    for (int frame = 1; (!frames || frame <= frames) && poll_window(); frame++) {
        run_frame(frame, frames > 0);
        if (frame >= scene_told_number("TEST_IDLE_FROM", frame + 1)) {
            wait_for_request(frame);
        }
    }
    if (glx) {
        glx->close();
    }
    window_destroy(scene_window);
    puts("closed");
    return 0;
}
