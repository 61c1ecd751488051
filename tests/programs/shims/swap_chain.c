/*
 * A chain of three buffers with ages, damage and partial update, for a 640x480 window. Whatever the
 * extensions leave undefined is scribbled on. After each swap screen.ppm holds what would be seen.
 * With TEST_CHAIN=no-buffer-age it lacks EGL_EXT_buffer_age, as Mali's driver does, and so keeps
 * nothing inside the damage region.
 */
#include "tests/programs/shims/shim.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    BUFFERS = 3,
    SCRIBBLE = 0xa5,
};

typedef GLubyte picture[HEIGHT][WIDTH][4];

static picture chain[BUFFERS];
static picture screen;
static int swaps;
static bool is_preserved;
static EGLint region[4];
static bool has_region; /* even a whole one */
static bool has_drawn;
static bool is_spoilt;

static bool discards_region(void) {
    return getenv("TEST_CHAIN") && !is_preserved;
}

static bool holds(const EGLint *area, int x, int y) {
    return x >= area[0] && x < area[0] + area[2] && y >= area[1] && y < area[1] + area[3];
}

static void save_screen(void) {
    static GLubyte rgb[WIDTH * HEIGHT][3];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        memcpy(rgb[i], screen[HEIGHT - 1 - i / WIDTH][i % WIDTH], 3);
    }
    FILE *file = fopen("screen.ppm", "w");
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    fwrite(rgb, sizeof rgb, 1, file);
    fclose(file);
}

static void fill_back_buffer(const void *pixels) {
    GLuint texture;
    GLuint framebuffer;
    REAL(glGenTextures)(1, &texture);
    REAL(glGenFramebuffers)(1, &framebuffer);
    GLint app_texture;
    GLint app_framebuffer;
    REAL(glGetIntegerv)(GL_TEXTURE_BINDING_2D, &app_texture);
    REAL(glGetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &app_framebuffer);
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, 0);
    REAL(glBindTexture)(GL_TEXTURE_2D, texture);
    REAL(glTexImage2D)
    (GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    REAL(glBindTexture)(GL_TEXTURE_2D, app_texture);
    REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffer);
    REAL(glFramebufferTexture2D)
    (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    REAL(glBlitFramebuffer)
    (0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    REAL(glBindFramebuffer)(GL_FRAMEBUFFER, app_framebuffer);
    REAL(glDeleteFramebuffers)(1, &framebuffer);
    REAL(glDeleteTextures)(1, &texture);
}

/* The region is the whole surface until it is set. */
static void load_back_buffer(void) {
    static picture loaded;
    memcpy(loaded, chain[swaps % BUFFERS], sizeof loaded);
    for (int i = 0; discards_region() && i < WIDTH * HEIGHT; i++) {
        if (!region[2] || holds(region, i % WIDTH, i / WIDTH)) {
            memset(loaded[i / WIDTH][i % WIDTH], SCRIBBLE, 4);
        }
    }
    fill_back_buffer(loaded);
}

/* Drawing outside the region makes all of the buffer undefined. */
static void note_drawing(bool is_whole) {
    GLint framebuffer;
    REAL(glGetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    has_drawn |= !framebuffer;
    is_spoilt |= !framebuffer && is_whole && region[2];
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    note_drawing(false);
    REAL(glDrawArrays)(mode, first, count);
}

void glBlitFramebuffer(GLint from_x, GLint from_y, GLint from_right, GLint from_top, GLint x,
                       GLint y, GLint right, GLint top, GLbitfield mask, GLenum filter) {
    note_drawing(!holds(region, x, y) || !holds(region, right - 1, top - 1));
    REAL(glBlitFramebuffer)
    (from_x, from_y, from_right, from_top, x, y, right, top, mask, filter);
}

EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface, const EGLint *damage,
                                       EGLint count) {
    static picture drawn;
    REAL(glReadPixels)(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH;
        int y = i / WIDTH;
        is_spoilt |= region[2] && !holds(region, x, y) &&
                     memcmp(chain[swaps % BUFFERS][y][x], drawn[y][x], 3) != 0;
    }
    if (is_spoilt) {
        memset(drawn, SCRIBBLE, sizeof drawn);
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH;
        int y = i / WIDTH;
        GLubyte *kept = chain[swaps % BUFFERS][y][x];
        memcpy(kept, drawn[y][x], 4);
        if (count == 0 || holds(damage, x, y)) {
            memcpy(screen[y][x], kept, 4);
        }
    }
    save_screen();
    region[2] = 0;
    has_region = false;
    has_drawn = false;
    is_spoilt = false;
    swaps++;
    EGLBoolean is_swapped = REAL(eglSwapBuffers)(display, surface);
    if (swaps < BUFFERS) {
        memset(chain[swaps], SCRIBBLE, sizeof chain[0]);
    }
    if (is_preserved) {
        fill_back_buffer(drawn);
    } else {
        load_back_buffer();
    }
    return is_swapped;
}

/* Not through the name above, which vhud would take for a second swap. */
static __typeof__(eglSwapBuffersWithDamageKHR) swap
    __attribute__((alias("eglSwapBuffersWithDamageKHR")));

EGLBoolean eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface surface, const EGLint *damage,
                                       EGLint count) {
    return swap(display, surface, damage, count);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    return swap(display, surface, NULL, 0);
}

EGLBoolean eglSetDamageRegionKHR(EGLDisplay display, EGLSurface surface, EGLint *areas,
                                 EGLint count) {
    (void)display;
    (void)surface;
    if (has_region) {
        return EGL_FALSE;
    }
    has_region = true;
    is_spoilt |= has_drawn;
    memcpy(region, count ? areas : (EGLint[4]){0}, sizeof region);
    if (discards_region()) {
        load_back_buffer();
    }
    return EGL_TRUE;
}

const char *eglQueryString(EGLDisplay display, EGLint name) {
    if (!display || name != EGL_EXTENSIONS) {
        return REAL(eglQueryString)(display, name);
    }
    return getenv("TEST_CHAIN")
               ? "EGL_KHR_surfaceless_context EGL_KHR_partial_update"
               : "EGL_KHR_surfaceless_context EGL_KHR_partial_update EGL_EXT_buffer_age";
}

EGLBoolean eglSurfaceAttrib(EGLDisplay display, EGLSurface surface, EGLint name, EGLint value) {
    (void)display;
    (void)surface;
    is_preserved = name == EGL_SWAP_BEHAVIOR && value == EGL_BUFFER_PRESERVED;
    return EGL_TRUE;
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value) {
    if (name == EGL_BUFFER_AGE_EXT) {
        *value = swaps < BUFFERS ? 0 : BUFFERS;
    } else if (name == EGL_SWAP_BEHAVIOR) {
        *value = is_preserved ? EGL_BUFFER_PRESERVED : EGL_BUFFER_DESTROYED;
    } else {
        return REAL(eglQuerySurface)(display, surface, name, value);
    }
    return EGL_TRUE;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
    if (strstr(name, "Damage")) {
        return (__eglMustCastToProperFunctionPointerType)dlsym(RTLD_DEFAULT, name);
    }
    return REAL(eglGetProcAddress)(name);
}
