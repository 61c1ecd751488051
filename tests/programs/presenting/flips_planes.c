/*
 * Presents as kmscube --atomic does, on mock_kms.c. TEST_PLANES has a bit for each plane that shows
 * its surface; the others show another of the same size. TEST_FENCE=early takes the fence's
 * descriptor before the swap.
 */
#define EGL_EGLEXT_PROTOTYPES
#include "tests/programs/shims/mock_kms.h"
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <unistd.h>

/* As SDL finds libgbm's functions. */
#define MOCK(name) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

enum {
    PLANES = 3
};

static EGLDisplay display;
static EGLSurface surface;
static struct gbm_surface *own;
static struct gbm_bo *on_screen;

static void set_up(void) {
    own = MOCK(mock_create_surface)();
    struct gbm_bo *other = MOCK(gbm_surface_lock_front_buffer)(MOCK(mock_create_surface)());
    for (int plane = 0; plane < PLANES; plane++) {
        MOCK(mock_commit)(plane, other, -1);
    }
    display = eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, eglGetCurrentDisplay(), NULL);
    surface = eglCreatePlatformWindowSurface(display, window_egl_config(scene_window), own, NULL);
    eglMakeCurrent(display, surface, surface, eglGetCurrentContext());
}

static void draw(int frame) {
    paint_clear(frame);
    paint_fill(WHOLE_AREA, 0xff4000);
}

static void present(int frame) {
    (void)frame;
    bool is_early = scene_is_told("TEST_FENCE", "early");
    EGLSync sync = MOCK(eglCreateSyncKHR)(display, EGL_SYNC_NATIVE_FENCE_ANDROID, NULL);
    int fence = is_early ? MOCK(eglDupNativeFenceFDANDROID)(display, sync) : -1;
    eglSwapBuffers(display, surface);
    MOCK(mock_print_state)();
    fence = is_early ? fence : MOCK(eglDupNativeFenceFDANDROID)(display, sync);
    MOCK(eglDestroySyncKHR)(display, sync);

    struct gbm_bo *next = MOCK(gbm_surface_lock_front_buffer)(own);
    for (int plane = 0; plane < PLANES; plane++) {
        if (scene_told_number("TEST_PLANES", 1) >> plane & 1) {
            MOCK(mock_commit)(plane, next, fence);
        }
    }
    close(fence);
    if (on_screen) {
        MOCK(gbm_surface_release_buffer)(own, on_screen);
    }
    on_screen = next;
}

const struct scene scene = {set_up, draw, present};
