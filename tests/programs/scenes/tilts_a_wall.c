/*
 * A tilted wall that fills the target. TEST_WAY says how it is drawn:
 *   plain      with a depth test
 *   untested   with none
 *   cut_out    with an alpha test too
 *   float      to a target of 16-bit floats, with no depth
 *   clamped    and then once more behind itself, where only the clamp of its offset keeps it
 *   filtered   with a texture, which is filtered once the file TEST_NEXT_SCENE exists
 *   mirrored   likewise, but then mirrored
 */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    COLUMNS = 64
};

static GLfloat corners[COLUMNS + 1][2][3];
static GLuint framebuffer;

static bool is_way(const char *way) {
    return scene_is_told("TEST_WAY", way);
}

static void set_offset(int frame) {
    SCENE_EXTENSION(glPolygonOffsetClamp)(-1, -1e7F - 64 * (GLfloat)frame, -0.01F);
}

static void set_up(void) {
    for (int column = 0; column <= COLUMNS; column++) {
        for (int row = 0; row < 2; row++) {
            GLfloat *corner = corners[column][row];
            corner[0] = 2.0F * (GLfloat)column / COLUMNS - 1;
            corner[1] = 2.0F * (GLfloat)row - 1;
            corner[2] = 0.13F * corner[0] + 0.37F * corner[1];
        }
    }
    glDisableVertexAttribArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(3, GL_FLOAT, 0, corners);
    (is_way("untested") ? glDisable : glEnable)(GL_DEPTH_TEST);
    (is_way("cut_out") ? glEnable : glDisable)(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5F);
    set_offset(0);
    if (is_way("filtered") || is_way("mirrored")) {
        paint_new_texture(COLUMNS, COLUMNS, 0xffffff);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
    }
    if (is_way("float")) {
        GLuint texture = paint_new_texture(1, 1, 0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, scene_width, scene_height, 0, GL_RGBA, GL_FLOAT,
                     NULL);
        framebuffer = paint_new_framebuffer(texture);
    }
}

static void draw_wall(GLfloat red) {
    glColor3f(red, 1, 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * (COLUMNS + 1));
}

static void change_texture(void) {
    const char *next = getenv("TEST_NEXT_SCENE");
    if (!next || access(next, F_OK) != 0) {
        return;
    }
    if (is_way("filtered")) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    } else {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    }
}

static void draw(int frame) {
    change_texture();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glLoadIdentity();
    draw_wall(0);
    if (is_way("clamped")) {
        glTranslatef(0, 0, 0.2F);
        glEnable(GL_POLYGON_OFFSET_FILL);
        draw_wall(1);
        glDisable(GL_POLYGON_OFFSET_FILL);
        set_offset(frame);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

const struct scene scene = {set_up, draw};
