#include "gl/state/matrices.h"

#include "base/number.h"

static const struct kind {
    GLenum mode;
    GLenum depth;
    GLenum top;
} kinds[] = {
    {GL_MODELVIEW, GL_MODELVIEW_STACK_DEPTH, GL_MODELVIEW_MATRIX},
    {GL_PROJECTION, GL_PROJECTION_STACK_DEPTH, GL_PROJECTION_MATRIX},
    {GL_TEXTURE, GL_TEXTURE_STACK_DEPTH, GL_TEXTURE_MATRIX},
};

struct selection {
    const struct kind *kind;
    GLenum app_mode;
    GLenum app_unit;
};

/* Mesa 22's threaded dispatch answers an integer query with 0 until the app has set a mode. */
GLenum matrix_mode(void) {
    return (GLenum)gl_get_float(GL_MATRIX_MODE);
}

static struct selection select_stack(GLuint stack) {
    struct selection selection = {&kinds[MIN_OF(stack, (GLuint)MATRIX_FIRST_TEXTURE)],
                                  matrix_mode(), (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE)};
    if (stack >= MATRIX_FIRST_TEXTURE) {
        gl_ActiveTexture(GL_TEXTURE0 + stack - MATRIX_FIRST_TEXTURE);
    }
    gl_MatrixMode(selection.kind->mode);
    return selection;
}

static void deselect(struct selection selection) {
    gl_ActiveTexture(selection.app_unit);
    gl_MatrixMode(selection.app_mode);
}

GLint matrix_stack_depth(GLuint stack) {
    struct selection selection = select_stack(stack);
    GLint depth = gl_get_integer(selection.kind->depth);
    deselect(selection);
    return CLAMP(depth, 1, MATRIX_DEEPEST);
}

static void push_upper_levels(const struct matrix_stack *contents) {
    for (GLint level = 1; level < contents->depth; level++) {
        gl_PushMatrix();
        gl_LoadMatrixf(contents->levels[level]);
    }
}

/* Only the top can be read, so the stack is taken down and built again. */
void matrix_stack_read(GLuint stack, struct matrix_stack *contents) {
    contents->depth = matrix_stack_depth(stack);
    struct selection selection = select_stack(stack);
    for (GLint level = contents->depth - 1; level >= 0; level--) {
        gl_GetFloatv(selection.kind->top, contents->levels[level]);
        if (level > 0) {
            gl_PopMatrix();
        }
    }
    push_upper_levels(contents);
    deselect(selection);
}

void matrix_stack_write(GLuint stack, const struct matrix_stack *contents) {
    GLint depth = matrix_stack_depth(stack);
    struct selection selection = select_stack(stack);
    for (; depth > 1; depth--) {
        gl_PopMatrix();
    }
    gl_LoadMatrixf(contents->levels[0]);
    push_upper_levels(contents);
    deselect(selection);
}
