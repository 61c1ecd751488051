#include "profiler/gl/experiments/blending.h"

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

struct saved_blending blending_add(void) {
    struct saved_blending saved = blending_turn_off();
    saved.adds = true;
    saved.blend = gl_blend_get();
    saved.had_srgb = (gl_has(GL_FEATURE_DESKTOP3) || gl_has(GL_FEATURE_SRGB_CONTROL)) &&
                     gl_IsEnabled(GL_FRAMEBUFFER_SRGB);
    if (saved.had_srgb) {
        gl_Disable(GL_FRAMEBUFFER_SRGB);
    }
    gl_blend_set_first(
        &(struct gl_blend){{GL_ONE, GL_ONE, GL_ONE, GL_ZERO}, {GL_FUNC_ADD, GL_FUNC_ADD}});
    turn_on(1);
    return saved;
}

void blending_restore(const struct saved_blending *saved) {
    if (saved->adds) {
        gl_blend_set_first(&saved->blend);
    }
    if (saved->had_srgb) {
        gl_Enable(GL_FRAMEBUFFER_SRGB);
    }
    turn_on(saved->enabled);
}
