#include "profiler/picture/blending.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/context.h"

/* Desktop GL 3 can switch each buffer, though they share the factors until GL 4. */
static GLuint switch_count(void) {
    const GLint bits = 32;
    bool are_apart = gl_has(GL_FEATURE_DESKTOP3) || gl_has(GL_FEATURE_INDEXED_BLEND);
    GLint buffers = are_apart ? gl_get_integer(GL_MAX_DRAW_BUFFERS) : 1;
    return (GLuint)CLAMP(buffers, 1, bits);
}

#define SWITCH_FUNCTION(name)                                                                      \
    (gl_has(GL_FEATURE_DESKTOP) ? gl_##name : GL_BY_FEATURE(INDEXED_BLEND, name))

static void turn_on(unsigned enabled) {
    GLuint count = switch_count();
    bool is_all = (GLuint)__builtin_popcount(enabled) == count;
    gl_set_enabled(GL_BLEND, is_all);
    for (GLuint buffer = 0; !is_all && buffer < count; buffer++) {
        if (enabled >> buffer & 1) {
            SWITCH_FUNCTION(Enablei)(GL_BLEND, buffer);
        }
    }
}

struct saved_blending blending_turn_off(void) {
    struct saved_blending saved = {gl_IsEnabled(GL_BLEND)};
    GLuint count = switch_count();
    gl_IsEnabledi_type *is_enabled = count > 1 ? SWITCH_FUNCTION(IsEnabledi) : NULL;
    for (GLuint buffer = 1; is_enabled && buffer < count; buffer++) {
        saved.enabled |= (unsigned)is_enabled(GL_BLEND, buffer) << buffer;
    }
    gl_Disable(GL_BLEND);
    return saved;
}

/* An advanced equation can be set only for colour and alpha at once. */
static void set_function(const GLint *factors, const GLint *equations) {
    bool are_alike = equations[0] == equations[1];
    if (!gl_has(GL_FEATURE_INDEXED_BLEND)) {
        gl_BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
        are_alike ? gl_BlendEquation(equations[0])
                  : gl_BlendEquationSeparate(equations[0], equations[1]);
        return;
    }
    GL_BY_FEATURE(INDEXED_BLEND, BlendFuncSeparatei)
    (0, factors[0], factors[1], factors[2], factors[3]);
    are_alike ? GL_BY_FEATURE(INDEXED_BLEND, BlendEquationi)(0, equations[0])
              : GL_BY_FEATURE(INDEXED_BLEND, BlendEquationSeparatei)(0, equations[0], equations[1]);
}

struct saved_blending blending_add(void) {
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA};
    struct saved_blending saved = blending_turn_off();
    saved.adds = true;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        saved.factors[i] = gl_get_integer(factors[i]);
    }
    saved.equations[0] = gl_get_integer(GL_BLEND_EQUATION_RGB);
    saved.equations[1] = gl_get_integer(GL_BLEND_EQUATION_ALPHA);
    saved.had_srgb = (gl_has(GL_FEATURE_DESKTOP3) || gl_has(GL_FEATURE_SRGB_CONTROL)) &&
                     gl_IsEnabled(GL_FRAMEBUFFER_SRGB);
    if (saved.had_srgb) {
        gl_Disable(GL_FRAMEBUFFER_SRGB);
    }
    set_function((GLint[]){GL_ONE, GL_ONE, GL_ONE, GL_ZERO}, (GLint[]){GL_FUNC_ADD, GL_FUNC_ADD});
    turn_on(1);
    return saved;
}

void blending_restore(const struct saved_blending *saved) {
    if (saved->adds) {
        set_function(saved->factors, saved->equations);
    }
    if (saved->had_srgb) {
        gl_Enable(GL_FRAMEBUFFER_SRGB);
    }
    turn_on(saved->enabled);
}
