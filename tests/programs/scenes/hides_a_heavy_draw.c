/* Two draws with costly fragment shaders. The first hides the second, which would cost more. */
#include "tests/programs/support/scene.h"

#define COSTLY_SHADER(turns)                                                                       \
    "varying vec2 place;\n"                                                                        \
    "void main() {\n"                                                                              \
    "    vec2 p = place;\n"                                                                        \
    "    for (int i = 0; i < " #turns                                                              \
    "; i++) { p = sin(p.yx * 2.7 + p); }\n"                                                        \
    "    gl_FragColor = vec4(p, 0.0, 1.0);\n"                                                      \
    "}"

static GLuint front;
static GLuint behind;

static void set_up(void) {
    front = paint_program(NULL, COSTLY_SHADER(60));
    behind = paint_program(NULL, COSTLY_SHADER(150));
    glEnable(GL_DEPTH_TEST);
}

static void draw(int frame) {
    (void)frame;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    paint_quad(front, WHOLE_AREA);
    paint_quad(behind, WHOLE_AREA);
}

const struct scene scene = {set_up, draw};
