/* Many large draws of one constant colour, then small ones with a costly shader. None stands out.
 */
#include "tests/programs/support/scene.h"

enum {
    FILLS = 150,
    SHADED = 50,
    TURNS = 8,
};

static GLuint constant;
static GLuint costly;

static void set_up(void) {
    constant = paint_program(NULL, "void main() { gl_FragColor = vec4(0.25); }");
    costly = paint_costly_program(TURNS);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_BLEND);
}

static void draw(int frame) {
    paint_clear((unsigned)frame);
    for (int i = 0; i < FILLS; i++) {
        paint_quad(constant, (struct area){(GLfloat)i / (2 * FILLS), 0.25F, 0.5F, 0.5F});
    }
    for (int i = 0; i < SHADED; i++) {
        paint_quad(costly, (struct area){(GLfloat)i / (2 * SHADED), 0.4F, 0.15F, 0.15F});
    }
}

const struct scene scene = {set_up, draw};
