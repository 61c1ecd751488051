/*
 * Fills its surface with noise once, and then only adds to it, with dithering. Every third frame
 * draws nothing. TEST_FORMAT="RED ALPHA SAMPLES" asks for an EGL pbuffer with those sizes, and
 * TEST_COLORS=srgb for that colour space. TEST_END=flush ends a frame without a swap.
 */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SAMPLES
#define SAMPLES 0
#endif

static const char noise[] =
    "varying vec2 place;\n"
    "void main() {\n"
    "    vec2 at = floor(gl_FragCoord.xy);\n"
    "    gl_FragColor = fract(at.x * vec4(.0137, .731, .291, .0571) +\n"
    "                         at.y * vec4(.377, .0193, .613, .119)) * 1.5 - 0.25;\n"
    "}\n";

/* Its edges are the same in every frame, so what it covers depends on each sample of the last. */
static const char slanted[] =
    "attribute vec2 corner;\n"
    "void main() {\n"
    "    gl_Position = vec4(corner.x * 0.3 + corner.y * 0.7 - 1.0, 1.0 - corner.y * 1.9, 0.0, 1.0);\n"
    "}\n";

static const char tint[] =
    "uniform float amount;\n"
    "void main() {\n"
    "    gl_FragColor = vec4(amount, 0.3013, 0.9007, 0.4);\n"
    "}\n";

static EGLSurface pbuffer;
static EGLint sizes[3] = {8};
static GLuint stripe;

static EGLConfig find_config(EGLDisplay display) {
    static const EGLint names[] = {EGL_RED_SIZE, EGL_ALPHA_SIZE, EGL_SAMPLES};
    static EGLConfig configs[1024];
    EGLint count = 0;
    eglGetConfigs(display, configs, COUNT_OF(configs), &count);
    for (EGLint i = 0; i < count; i++) {
        EGLint value = 0;
        eglGetConfigAttrib(display, configs[i], EGL_SURFACE_TYPE, &value);
        bool suits = value & EGL_PBUFFER_BIT;
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            eglGetConfigAttrib(display, configs[i], names[n], &value);
            suits &= value == sizes[n];
        }
        if (suits) {
            return configs[i];
        }
    }
    return NULL;
}

static void open_pbuffer(const char *format) {
    sscanf(format, "%d %d %d", &sizes[0], &sizes[1], &sizes[2]);
    EGLDisplay display = eglGetCurrentDisplay();
    EGLConfig config = find_config(display);
    /* Mesa has half floats only there. */
    if (!config) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        eglInitialize(display, NULL, NULL);
        config = find_config(display);
    }
    if (!config) {
        errx(1, "no such config");
    }
    EGLint space = scene_is_told("TEST_COLORS", "srgb") ? EGL_GL_COLORSPACE : EGL_NONE;
    pbuffer = eglCreatePbufferSurface(display, config,
                                      (EGLint[]){EGL_WIDTH, scene_width, EGL_HEIGHT, scene_height,
                                                 space, EGL_GL_COLORSPACE_SRGB, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    if (!pbuffer || !eglMakeCurrent(display, pbuffer, pbuffer, context)) {
        errx(1, "no such surface");
    }
    paint_set_up();
}

static void set_up(void) {
    const char *format = getenv("TEST_FORMAT");
    if (format) {
        open_pbuffer(format);
    }
    stripe = paint_program(slanted, tint);
}

static void print_pixels(const char *when) {
    GLenum type = sizes[0] > 10  ? GL_FLOAT
                  : sizes[0] > 8 ? GL_UNSIGNED_INT_2_10_10_10_REV
                                 : GL_UNSIGNED_BYTE;
    size_t size = (size_t)scene_width * scene_height * (type == GL_FLOAT ? 16 : 4);
    void *pixels = calloc(1, size);
    glGetError();
    glReadPixels(0, 0, scene_width, scene_height, GL_RGBA, type, pixels);
    if (glGetError()) {
        errx(1, "the surface cannot be read");
    }
    printf("%s %08x\n", when, observe_bytes(0, pixels, size));
    free(pixels);
}

static void draw(int frame) {
    if (frame == 1) {
        paint_quad(paint_program(NULL, noise), WHOLE_AREA);
    }
    if (frame % 3 != 0) {
        glUseProgram(stripe);
        glUniform1f(glGetUniformLocation(stripe, "amount"), (float)(frame % 7) / 7);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glEnable(GL_BLEND);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void present(int frame) {
    (void)frame;
    if (pbuffer) {
        eglSwapBuffers(eglGetCurrentDisplay(), pbuffer);
    } else if (scene_is_told("TEST_END", "flush")) {
        glFlush();
    } else {
        scene_swap();
    }
    if (scene_told_number("TEST_FRAMES", 1)) {
        print_pixels("presented");
    }
}

const struct scene scene = {set_up, draw, present, SAMPLES};
