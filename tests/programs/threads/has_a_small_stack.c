/* Usage: has_a_small_stack thread|coroutine KIB. It compiles on the main thread, and draws there.
 */
#include "demo/window/window.h"
#include "tests/programs/support/observe.h"
#include "tests/programs/support/paint.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    FRAMES = 60,
    WIDTH = 640,
    HEIGHT = 480,
};

static struct window *window;
static GLuint texture;
static GLuint framebuffer;

static void draw(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_clear(0x000080);
    paint_fill((struct area){0, 0, 0.5F, 1}, 0xffff00);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_clear(0x202020);
    paint_texture((struct area){0.2F, 0.2F, 0.6F, 0.6F}, texture);
}

static void render(void) {
    EGLSurface surface = window_egl_surface(window);
    eglMakeCurrent(window_egl_display(window), surface, surface, window_egl_context(window));
    for (int frame = 1; frame <= FRAMES; frame++) {
        draw();
        window_swap(window);
        usleep(10000);
    }
    draw();
    printf("pixels %08x\n", observe_pixels(WIDTH, HEIGHT));
    eglReleaseThread();
}

static void *render_on_thread(void *unused) {
    render();
    return unused;
}

static void run_thread(size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_create(&thread, &attributes, render_on_thread, NULL);
    pthread_join(thread, NULL);
}

static void run_coroutine(size_t stack_bytes) {
    const size_t guard_bytes = 1 << 20;
    static ucontext_t caller;
    static ucontext_t coroutine;
    char *guard =
        mmap(NULL, guard_bytes + stack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(guard + guard_bytes, stack_bytes, PROT_READ | PROT_WRITE);
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = guard + guard_bytes, .ss_size = stack_bytes};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, render, 0);
    swapcontext(&caller, &coroutine);
}

int main(int count, char **arguments) {
    window =
        window_create(&(struct window_options){.width = WIDTH, .height = HEIGHT, .gles_major = 2});
    if (count != 3 || !window) {
        return 1;
    }
    paint_set_up();
    texture = paint_new_texture(WIDTH, HEIGHT, 0);
    framebuffer = paint_new_framebuffer(texture);
    draw();
    draw();
    observe_pixels(WIDTH, HEIGHT);
    eglReleaseThread();
    size_t stack_bytes = (size_t)atoi(arguments[2]) << 10;
    (strcmp(arguments[1], "thread") == 0 ? run_thread : run_coroutine)(stack_bytes);
    return 0;
}
