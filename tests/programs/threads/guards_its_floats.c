/* Traps invalid operations, rounds upwards, and reports its flags and errno after each step. */
#include "include/vhud.h"
#include "tests/programs/support/scene.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

static GLuint texture;

static void begin_step(void) {
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_UNDERFLOW);
    errno = EXDEV;
}

/* The driver's own rendering is inexact, and may set errno. */
static void end_step(const char *name, bool renders) {
    int error = errno;
    int flags = fetestexcept(renders ? FE_ALL_EXCEPT & ~FE_INEXACT : FE_ALL_EXCEPT);
    printf("%s: flags %x, traps %x, rounding %x, errno %d\n", name, flags, fegetexcept(),
           fegetround(), renders ? 0 : error);
}

static void draw_scene(void) {
    paint_clear(0x203040);
    paint_texture((struct area){0, 0, 0.5F, 0.5F}, texture);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xff8000);
}

static void set_up(void) {
    texture = paint_new_texture(64, 64, 0x00ff00);
    draw_scene();
    glFinish();
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

static void draw(int frame) {
    begin_step();
    GLuint buffer = paint_new_buffer(GL_COPY_READ_BUFFER, 1234567, NULL);
    glDeleteBuffers(1, &buffer);
    glPolygonOffset(0.1F, (GLfloat)frame);
    glBindTexture(GL_TEXTURE_2D, texture);
    glViewport(0, 0, scene_width, scene_height);
    end_step("state", false);

    begin_step();
    double value;
    vhud_mark("a mark");
    vhud_set_counter("unknown", NAN);
    vhud_set_counter("huge", 1e300);
    vhud_get_counter("gpu_ms", &value);
    vhud_cpu_begin("a scope");
    vhud_cpu_end();
    end_step("vhud.h", false);

    begin_step();
    vhud_gpu_begin("scene");
    draw_scene();
    vhud_gpu_end();
    end_step("draws", true);
}

static void present(int frame) {
    (void)frame;
    begin_step();
    scene_swap();
    end_step("swap", true);
}

const struct scene scene = {set_up, draw, present};
