/* Draws over the middle pixel that each meet another fate. Only draws 1 and 9 change it. */
#include "tests/programs/support/scene.h"

static GLuint discarding;

static void set_up(void) {
    discarding =
        paint_program(NULL,
                      "varying vec2 place;\n"
                      "void main() { if (place.x > 0.1) discard; gl_FragColor = vec4(1.0); }");
}

static void fill_under(GLenum capability) {
    glEnable(capability);
    paint_fill(WHOLE_AREA, 0xffffff);
    glDisable(capability);
}

static void draw(int frame) {
    (void)frame;
    glClearStencil(5);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    paint_clear(0x102030);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    paint_fill((struct area){0.25F, 0.25F, 0.5F, 0.5F}, 0xff0000);
    glDisable(GL_DEPTH_TEST);
    paint_fill((struct area){0, 0, 0.1F, 0.1F}, 0x00ff00);

    glCullFace(GL_BACK);
    fill_under(GL_CULL_FACE);
    glScissor(0, 0, 4, 4);
    fill_under(GL_SCISSOR_TEST);
    paint_quad(discarding, WHOLE_AREA);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    fill_under(GL_STENCIL_TEST);
    glDepthFunc(GL_GREATER);
    fill_under(GL_DEPTH_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    paint_fill(WHOLE_AREA, 0xffffff);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_BLEND);
    paint_fill(WHOLE_AREA, 0x0000ff);
    glDisable(GL_BLEND);
}

const struct scene scene = {set_up, draw};
