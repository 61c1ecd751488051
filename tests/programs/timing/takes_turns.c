/*
 * Usage: takes_turns WIDTH HEIGHT DRAWS. For each number that it reads, it runs that many frames,
 * each to the GPU's end, and prints their ns on a line. Each draw has three state calls.
 */
#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static GLuint textures[2];
static GLint area;
static GLint ink;

static long long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void set_up(void) {
    paint_set_up();
    textures[0] = paint_new_texture(4, 4, 0xffffff);
    textures[1] = paint_new_texture(4, 4, 0x808080);
    GLuint program =
        paint_program(NULL,
                      "uniform vec3 ink; uniform sampler2D texels; varying vec2 place;"
                      "void main() { gl_FragColor = vec4(ink, 1.0) * texture2D(texels, place); }");
    glUseProgram(program);
    area = glGetUniformLocation(program, "area");
    ink = glGetUniformLocation(program, "ink");
}

static void draw(int draws) {
    const int across = 250;
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < draws; i++) {
        int row = i / across;
        glBindTexture(GL_TEXTURE_2D, textures[i % 2]);
        glUniform4f(area, (GLfloat)(i % across) / across, (GLfloat)row / across, 0.003F, 0.003F);
        glUniform3f(ink, 1, (GLfloat)i / draws, 0);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

int main(int count, char **words) {
    if (count != 4) {
        return 2;
    }
    struct window *window = window_create(&(struct window_options){
        .title = "turns", .width = atoi(words[1]), .height = atoi(words[2]), .gles_major = 2});
    if (!window) {
        return 1;
    }
    eglSwapInterval(window_egl_display(window), 0);
    set_up();
    static long long ends[10001];
    for (int frames; scanf("%d", &frames) == 1 && frames < (int)COUNT_OF(ends);) {
        ends[0] = now_ns();
        for (int frame = 1; frame <= frames && window_poll(window); frame++) {
            draw(atoi(words[3]));
            window_swap(window);
            glFinish();
            ends[frame] = now_ns();
        }
        for (int frame = 1; frame <= frames; frame++) {
            printf("%lld%c", ends[frame] - ends[frame - 1], frame < frames ? ' ' : '\n');
        }
        fflush(stdout);
    }
    window_destroy(window);
    return 0;
}
