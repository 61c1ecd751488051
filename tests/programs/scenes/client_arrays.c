/* Vertices and indices in the app's own memory, which it overwrites after each draw. */
#include "tests/programs/support/scene.h"

#include <string.h>

static void draw(int frame) {
    paint_clear(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    for (int i = 0; i < 3; i++) {
        GLfloat corners[] = {9, 9, 0, 0, 1, frame / 16.0F, i / 4.0F, 1};
        GLubyte indices[] = {3, 1, 2};
        paint_use_flat((struct area){i / 3.0F, 0, 0.3F, 1}, 0xff << 8 * i);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
        if (i == 0) {
            glDrawArrays(GL_TRIANGLES, 1, 3);
        } else {
            glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices);
        }
        explicit_bzero(corners, sizeof corners);
        explicit_bzero(indices, sizeof indices);
    }
}

const struct scene scene = {.draw = draw};
