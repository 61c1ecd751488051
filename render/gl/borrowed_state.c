#include "render/gl/borrowed_state.h"

#include "base/array.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"

static const struct {
    GLenum name;
    enum gl_feature feature;
    bool is_wanted;
} switches[] = {
    {GL_BLEND, GL_FEATURE_BASELINE, true},
    {GL_CULL_FACE, GL_FEATURE_BASELINE},
    {GL_DEPTH_TEST, GL_FEATURE_BASELINE},
    {GL_SCISSOR_TEST, GL_FEATURE_BASELINE},
    {GL_STENCIL_TEST, GL_FEATURE_BASELINE},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_FEATURE_BASELINE},
    {GL_SAMPLE_COVERAGE, GL_FEATURE_BASELINE},
    {GL_RASTERIZER_DISCARD, GL_FEATURE_ES3},
    {GL_SAMPLE_MASK, GL_FEATURE_MULTISAMPLE},
    {GL_FRAMEBUFFER_SRGB, GL_FEATURE_DESKTOP3},
    {GL_COLOR_LOGIC_OP, GL_FEATURE_DESKTOP},
    {GL_POLYGON_SMOOTH, GL_FEATURE_DESKTOP},
    {GL_SAMPLE_ALPHA_TO_ONE, GL_FEATURE_DESKTOP},
    {GL_ALPHA_TEST, GL_FEATURE_FIXED_FUNCTION},
    {GL_POLYGON_STIPPLE, GL_FEATURE_FIXED_FUNCTION},
    {GL_CLIP_DISTANCE0, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE1, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE2, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE3, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE4, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE5, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE6, GL_FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE7, GL_FEATURE_CLIP_DISTANCE},
};

static bool fills_polygons(void) {
    GLint modes[2] = {GL_FILL, GL_FILL};
    if (gl_has(GL_FEATURE_DESKTOP)) {
        gl_GetIntegerv(GL_POLYGON_MODE, modes);
    }
    return modes[0] == GL_FILL && modes[1] == GL_FILL;
}

static void point_at_window(const struct borrowed_state *state) {
    if (state->framebuffer) {
        gl_BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    }
    gl_ActiveTexture(GL_TEXTURE0 + BORROWED_UNIT);
}

static void point_back(const struct borrowed_state *state) {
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
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        bool differs = gl_has(switches[i].feature) &&
                       (bool)gl_IsEnabled(switches[i].name) != switches[i].is_wanted;
        state->switches |= (uint32_t)differs << i;
    }
}

static void set_switches(uint32_t mask, bool is_for_app) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (mask >> i & 1) {
            gl_set_enabled(switches[i].name, switches[i].is_wanted != is_for_app);
        }
    }
}

bool borrowed_state_take(struct borrowed_state *state) {
    *state = (struct borrowed_state){
        .program = gl_get_integer(GL_CURRENT_PROGRAM),
        .framebuffer = gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
        .unit = gl_get_integer(GL_ACTIVE_TEXTURE),
    };
    if (gl_hazards(GL_HAZARDS_OF_DRAWING) || !fills_polygons() ||
        gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING) || gl_guard_failed()) {
        return false;
    }
    point_at_window(state);
    read_state(state);
    if (!window_and_unit_are_free() || gl_guard_failed()) {
        point_back(state);
        return false;
    }
    set_switches(state->switches, false);
    gl_ColorMask(true, true, true, true);
    gl_BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl_BlendEquation(GL_FUNC_ADD);
    return true;
}

void borrowed_state_give_back(const struct borrowed_state *state) {
    const GLint *viewport = state->viewport;
    const GLboolean *mask = state->color_mask;
    gl_BindTexture(GL_TEXTURE_2D, 0);
    gl_UseProgram((GLuint)state->program);
    gl_BindVertexArray((GLuint)state->vertex_array);
    gl_Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl_ColorMask(mask[0], mask[1], mask[2], mask[3]);
    gl_blend_set(&state->blend);
    set_switches(state->switches, true);
    point_back(state);
}
