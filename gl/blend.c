#include "gl/blend.h"

#include "gl/context.h"

struct gl_blend gl_blend_get(void) {
    return (struct gl_blend){
        {gl_get_integer(GL_BLEND_SRC_RGB), gl_get_integer(GL_BLEND_DST_RGB),
         gl_get_integer(GL_BLEND_SRC_ALPHA), gl_get_integer(GL_BLEND_DST_ALPHA)},
        {gl_get_integer(GL_BLEND_EQUATION_RGB), gl_get_integer(GL_BLEND_EQUATION_ALPHA)},
    };
}

/* An advanced equation can be set only for colour and alpha at once. */
static bool has_one_equation(const struct gl_blend *blend) {
    return blend->equations[0] == blend->equations[1];
}

void gl_blend_set(const struct gl_blend *blend) {
    const GLint *factors = blend->factors;
    gl_BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    if (has_one_equation(blend)) {
        gl_BlendEquation(blend->equations[0]);
    } else {
        gl_BlendEquationSeparate(blend->equations[0], blend->equations[1]);
    }
}

void gl_blend_set_first(const struct gl_blend *blend) {
    const GLint *factors = blend->factors;
    if (!gl_has(GL_FEATURE_INDEXED_BLEND)) {
        gl_blend_set(blend);
        return;
    }
    GL_BY_FEATURE(INDEXED_BLEND, BlendFuncSeparatei)
    (0, factors[0], factors[1], factors[2], factors[3]);
    if (has_one_equation(blend)) {
        GL_BY_FEATURE(INDEXED_BLEND, BlendEquationi)(0, blend->equations[0]);
    } else {
        GL_BY_FEATURE(INDEXED_BLEND, BlendEquationSeparatei)
        (0, blend->equations[0], blend->equations[1]);
    }
}
