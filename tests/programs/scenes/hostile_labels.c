/* A debug group and a label that would break careless JSON, in the user's own locale. */
#include "tests/programs/support/scene.h"

#include <locale.h>
#include <stdio.h>

static GLuint program;

static void set_up(void) {
    setlocale(LC_ALL, "");
    printf("a half is %.1f\n", 0.5);
    program = paint_program(NULL, NULL);
    glObjectLabel(GL_PROGRAM, program, -1, "%s%n \"quoted\" \\");
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "caf\xc3\xa9\n\x01 \xff</b>");
    paint_quad(program, (struct area){0.25F, 0.25F, 0.5F, 0.5F});
    glPopDebugGroup();
}

const struct scene scene = {set_up, draw};
