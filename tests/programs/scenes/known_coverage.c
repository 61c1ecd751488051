/* Seven draws whose shaded pixels can be worked out by hand. The sixth has a target of its own. */
#include "tests/programs/support/scene.h"

static GLuint discarding;
static GLuint texture;
static GLuint framebuffer;

static void set_up(void) {
    discarding = paint_program(NULL,
                               "varying vec2 place;\n"
                               "void main() {\n"
                               "    if (place.x < 0.5) { discard; }\n"
                               "    gl_FragColor = vec4(1.0);\n"
                               "}");
    texture = paint_new_texture(64, 32, 0);
    framebuffer = paint_new_framebuffer(texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw(int frame) {
    const struct area quarter = {0, 0, 0.5F, 0.5F};
    glViewport(0, 0, scene_width, scene_height);
    paint_clear((unsigned)frame);
    glClear(GL_DEPTH_BUFFER_BIT);

    glEnable(GL_DEPTH_TEST);
    paint_fill(quarter, 0xff0000);
    paint_fill(WHOLE_AREA, 0x00ff00);
    glDisable(GL_DEPTH_TEST);

    glEnable(GL_SCISSOR_TEST);
    glScissor(10, 10, 100, 50);
    paint_fill(WHOLE_AREA, 0x0000ff);
    glDisable(GL_SCISSOR_TEST);

    paint_quad(discarding, quarter);

    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    paint_fill(WHOLE_AREA, 0xffffff);
    glDisable(GL_CULL_FACE);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_fill(WHOLE_AREA, 0xffff00);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_texture((struct area){0.75F, 0.75F, 0.25F, 0.25F}, texture);
}

const struct scene scene = {set_up, draw};
