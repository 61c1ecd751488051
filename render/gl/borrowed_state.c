#include "render/gl/borrowed_state.h"

#include "base/array.h"
#include "gl/guard.h"
#include "gl/hazards.h"

#include <assert.h>

/* Dithering is on by default and does no harm, so leaving it saves two calls a frame. */
bool borrowed_switches_list(struct borrowed_switches *switches) {
    struct state_switch all[COUNT_OF(switches->items)];
    size_t count = state_list_switches(STATE_DRAWING, all, COUNT_OF(all));
    if (count > COUNT_OF(all)) {
        return false;
    }
    switches->count = 0;
    for (size_t i = 0; i < count; i++) {
        all[i].neutral |= all[i].capability == GL_BLEND;
        if (all[i].capability != GL_DITHER) {
            switches->items[switches->count++] = all[i];
        }
    }
    return true;
}

static void bind_window_and_unit(const struct borrowed_state *state) {
    if (state->framebuffer) {
        gl_BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    }
    gl_ActiveTexture(GL_TEXTURE0 + BORROWED_UNIT);
}

static void restore_bindings(const struct borrowed_state *state) {
    if (state->framebuffer) {
        gl_BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->framebuffer);
    }
    gl_ActiveTexture((GLenum)state->unit);
}

static bool window_and_unit_are_free(void) {
    GLint buffer = gl_get_integer(GL_DRAW_BUFFER0);
    return (buffer == GL_BACK || buffer == GL_BACK_LEFT) && !gl_get_integer(GL_DRAW_BUFFER1) &&
           !gl_get_integer(GL_TEXTURE_BINDING_2D) && !gl_get_integer(GL_SAMPLER_BINDING);
}

static void read_state(struct borrowed_state *state) {
    state->vertex_array = gl_get_integer(GL_VERTEX_ARRAY_BINDING);
    gl_GetIntegerv(GL_VIEWPORT, state->viewport);
    gl_GetBooleanv(GL_COLOR_WRITEMASK, state->color_mask);
    state->blend = gl_blend_get();
    for (size_t i = 0; i < state->switches->count; i++) {
        struct state_switch wanted = state->switches->items[i];
        bool differs = (bool)gl_IsEnabled(wanted.capability) != wanted.neutral;
        state->flipped |= (uint64_t)differs << i;
    }
}

static void set_switches(const struct borrowed_state *state, bool is_for_app) {
    for (size_t i = 0; i < state->switches->count; i++) {
        struct state_switch wanted = state->switches->items[i];
        if (state->flipped >> i & 1) {
            gl_set_enabled(wanted.capability, wanted.neutral != is_for_app);
        }
    }
}

bool borrowed_state_take(struct borrowed_state *state, const struct borrowed_switches *switches) {
    assert(gl_guard_is_active());
    *state = (struct borrowed_state){
        .switches = switches,
        .program = gl_get_integer(GL_CURRENT_PROGRAM),
        .framebuffer = gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
        .unit = gl_get_integer(GL_ACTIVE_TEXTURE),
    };
    if (gl_hazards(GL_HAZARDS_OF_COMPOSITING) || gl_guard_failed()) {
        return false;
    }
    bind_window_and_unit(state);
    read_state(state);
    if (!window_and_unit_are_free() || gl_guard_failed()) {
        restore_bindings(state);
        return false;
    }
    set_switches(state, false);
    gl_ColorMask(true, true, true, true);
    gl_BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl_BlendEquation(GL_FUNC_ADD);
    return true;
}

void borrowed_state_restore(const struct borrowed_state *state) {
    assert(gl_guard_is_active());
    const GLint *viewport = state->viewport;
    const GLboolean *mask = state->color_mask;
    gl_BindTexture(GL_TEXTURE_2D, 0);
    gl_UseProgram((GLuint)state->program);
    gl_BindVertexArray((GLuint)state->vertex_array);
    gl_Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl_ColorMask(mask[0], mask[1], mask[2], mask[3]);
    gl_blend_set(&state->blend);
    set_switches(state, true);
    restore_bindings(state);
}
