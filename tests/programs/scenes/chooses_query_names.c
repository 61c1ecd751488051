/* Legacy GL lets an app name its queries itself. This one starts to in its fourth frame. */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <stdio.h>

static void draw(int frame) {
    const GLuint count = 40;
    GLenum target = scene_is_told("TEST_QUERY", "statistics") ? GL_VERTEX_SHADER_INVOCATIONS
                                                              : GL_SAMPLES_PASSED;
    paint_clear(0);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xff0000);
    for (GLuint name = 1; frame >= 4 && name <= count; name++) {
        GLuint result = 0;
        printf("known %d ", glIsQuery(name));
        glBeginQuery(target, name);
        paint_fill((struct area){0, 0, 0.1F, 0.1F}, 0x00ff00);
        glEndQuery(target);
        glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
        printf("result %u error %x\n", result, glGetError());
    }
}

const struct scene scene = {NULL, draw};
