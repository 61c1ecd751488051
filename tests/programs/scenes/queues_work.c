/* Slow draws that it never waits for. Its exit handler says whether the last one is done. */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <stdlib.h>

static GLuint program;
static GLsync fence;

static void report(void) {
    puts(glClientWaitSync(fence, 0, 0) == GL_ALREADY_SIGNALED ? "done" : "queued");
}

static void set_up(void) {
    program = paint_program(NULL,
                            "void main() {\n"
                            "    vec2 p = gl_FragCoord.xy;\n"
                            "    for (int i = 0; i < 200; i++) p = sin(p.yx + p);\n"
                            "    gl_FragColor = p.xyxy;\n"
                            "}");
    atexit(report);
}

static void draw(int frame) {
    (void)frame;
    paint_quad(program, WHOLE_AREA);
    glDeleteSync(fence);
    fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

const struct scene scene = {set_up, draw};
