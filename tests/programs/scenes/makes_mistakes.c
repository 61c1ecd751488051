/* Draw 1 is sound, and each one after it makes another mistake. */
#include "tests/programs/support/scene.h"

#include <math.h>

static GLuint without_mipmaps;
static GLuint target_texture;
static GLuint framebuffer;
static GLuint short_buffer;
static GLuint with_block;

static void set_up(void) {
    without_mipmaps = paint_new_texture(4, 4, 0xff0000);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    target_texture = paint_new_texture(4, 4, 0);
    framebuffer = paint_new_framebuffer(target_texture);
    short_buffer = paint_new_buffer(GL_ARRAY_BUFFER, 3 * sizeof(GLfloat[2]), (GLfloat[6]){0});
    /* No fragment is ever shaded, since reading the block could fault a real GPU. */
    with_block = paint_program("#version 300 es\nvoid main() { gl_Position = vec4(0.0); }",
                               "#version 300 es\nuniform Camera { lowp vec4 eye; };\n"
                               "out lowp vec4 color; void main() { color = eye; }");
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, paint_new_buffer(GL_UNIFORM_BUFFER, 64, (char[64]){0}));
    glUniformBlockBinding(with_block, 0, 3);
}

static void draw(int frame) {
    (void)frame;
    paint_bind_square();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_clear(0);
    paint_fill(WHOLE_AREA, 0x0000ff);

    glDepthFunc(GL_TEXTURE_2D);
    paint_fill(WHOLE_AREA, 0x0000ff);
    glDrawArrays(GL_TRIANGLES, 0, 0);
    glViewport(0, 0, 0, 0);
    paint_fill(WHOLE_AREA, 0x0000ff);
    glViewport(0, 0, scene_width, scene_height);
    paint_texture(WHOLE_AREA, without_mipmaps);
    paint_fill((struct area){NAN, 0, 1, 1}, 0x0000ff);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_texture((struct area){0}, target_texture);
    glEnable(GL_DEPTH_TEST);
    paint_fill(WHOLE_AREA, 0);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    glBindBuffer(GL_ARRAY_BUFFER, short_buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    paint_fill((struct area){0}, 0);
    glUseProgram(with_block);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

const struct scene scene = {set_up, draw};
