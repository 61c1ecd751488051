/* Has a variable and a function of its own named like GL calls, and one named like vhud's. */
#define glLineWidth gl_line_width_as_declared
#define glPolygonOffset gl_polygon_offset_as_declared
#include "tests/programs/support/scene.h"
#undef glLineWidth
#undef glPolygonOffset

#include <stdio.h>

PFNGLLINEWIDTHPROC glLineWidth;
void glPolygonOffset(const char *text);
void log_message(void);

void glPolygonOffset(const char *text) {
    puts(text);
}

void log_message(void) {
    puts("vhud called the app's log_message");
}

static void set_up(void) {
    printf("unset %d\n", glLineWidth == NULL);
    glLineWidth = (PFNGLLINEWIDTHPROC)eglGetProcAddress("glLineWidth");
}

static void draw(int frame) {
    GLfloat width;
    glLineWidth((GLfloat)frame);
    glGetFloatv(GL_LINE_WIDTH, &width);
    printf("width %g\n", width);
    glPolygonOffset("its own function");
    paint_clear(frame);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
}

const struct scene scene = {set_up, draw};
