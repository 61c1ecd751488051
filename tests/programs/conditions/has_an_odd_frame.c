/*
 * Frames of TEST_DRAWS draws. Each frame in TEST_ODD_FRAMES,
 * which lists them as in ",5,9,", also does what TEST_ODDITY names:
 *   draws    1,200 more draws
 *   sleep    a sleep of 400 ms
 *   gpu      one draw that is slow to shade
 *   error    one GL error
 *   refused  1,200 more draws, and a buffer too large for freeze_budget_mib=8
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct area speck = {0, 0, 0.02F, 0.02F};
static GLuint slow_program;
static GLuint large_buffer;

static void set_up(void) {
    slow_program = paint_program(
        "#version 300 es\nlayout(location = 0) in vec2 at;\n"
        "void main() { gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0); }",
        "#version 300 es\nprecision highp float; uniform int rounds; out vec4 color;\n"
        "void main() { color = gl_FragCoord;\n"
        "  for (int i = 0; i < rounds; i++) color = sin(color.yzwx + 1.0); }");
    large_buffer = paint_new_buffer(GL_COPY_WRITE_BUFFER, 16 << 20, NULL);
}

static void draw_specks(int count) {
    for (int i = 0; i < count; i++) {
        paint_fill(speck, (unsigned)i);
    }
}

static void shade(int rounds) {
    glUseProgram(slow_program);
    glUniform1i(glGetUniformLocation(slow_program, "rounds"), rounds);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static bool is_odd(int frame) {
    char name[16];
    const char *odd_frames = getenv("TEST_ODD_FRAMES");
    snprintf(name, sizeof name, ",%d,", frame);
    return odd_frames && strstr(odd_frames, name);
}

static bool does(int frame, const char *oddity) {
    return is_odd(frame) && scene_is_told("TEST_ODDITY", oddity);
}

static void draw(int frame) {
    paint_bind_square();
    paint_clear(frame);
    draw_specks(scene_told_number("TEST_DRAWS", 3));
    if (does(frame, "draws") || does(frame, "refused")) {
        draw_specks(1200);
    }
    if (does(frame, "refused")) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, large_buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, sizeof frame, &frame);
    }
    if (does(frame, "sleep")) {
        usleep(400000);
    }
    if (does(frame, "error")) {
        glEnable(GL_FLOAT);
    }
    if (scene_is_told("TEST_ODDITY", "gpu")) {
        shade(is_odd(frame) ? 10000 : 1);
    }
}

const struct scene scene = {set_up, draw};
