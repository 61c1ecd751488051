/*
 * Has EGL's callbacks set, and leaves an EGL error, another bound API and a dlerror message pending
 * across its draws and its swap. It reports each time that a callback runs.
 */
#define EGL_EGLEXT_PROTOTYPES
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>

static void print_message(EGLenum error, const char *command, EGLint type, EGLLabelKHR thread,
                          EGLLabelKHR object, const char *message) {
    (void)type;
    (void)thread;
    (void)object;
    (void)message;
    printf("EGL reports %x in %s\n", error, command);
}

static void set_blob(const void *key, EGLsizeiANDROID key_size, const void *value,
                     EGLsizeiANDROID value_size) {
    (void)key;
    (void)key_size;
    (void)value;
    (void)value_size;
    puts("the cache is written");
}

static EGLsizeiANDROID get_blob(const void *key, EGLsizeiANDROID key_size, void *value,
                                EGLsizeiANDROID value_size) {
    (void)key;
    (void)key_size;
    (void)value;
    (void)value_size;
    puts("the cache is read");
    return 0;
}

static void set_up(void) {
    EGLAttrib callback = 0;
    SCENE_EXTENSION(eglDebugMessageControlKHR)(print_message, NULL);
    SCENE_EXTENSION(eglQueryDebugKHR)(EGL_DEBUG_CALLBACK_KHR, &callback);
    printf("its own callback %d\n", callback == (EGLAttrib)print_message);
    SCENE_EXTENSION(eglSetBlobCacheFuncsANDROID)(eglGetCurrentDisplay(), set_blob, get_blob);
    paint_costly_program(1);
    eglBindAPI(EGL_OPENGL_API);
}

static void fail_in_egl(void) {
    eglQuerySurface(eglGetCurrentDisplay(), window_egl_surface(scene_window), 1, &(EGLint){0});
}

static void draw(int frame) {
    fail_in_egl();
    paint_clear(frame);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
    glFinish();
    EGLint error = eglGetError();
    printf("error %x, and then %x\n", error, eglGetError());

    fail_in_egl();
    glFinish();
    eglGetCurrentContext();
    printf("after a call that succeeds %x, API %x\n", eglGetError(), eglQueryAPI());
}

static void present(int frame) {
    dlopen("no-such-library.so", RTLD_NOW);
    glLineWidth((GLfloat)frame);
    scene_swap();
    const char *message = dlerror();
    glPolygonOffset(0, 0);
    printf("dlerror: %s\n", message ? message : "none");
    printf("and then %d\n", dlerror() != NULL);
}

const struct scene scene = {set_up, draw, present};
