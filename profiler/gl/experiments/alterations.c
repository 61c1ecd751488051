#include "profiler/gl/experiments/alterations.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/program_variant.h"
#include "gl/tiny_textures.h"
#include "profiler/gl/experiments/flat_colors.h"
#include "profiler/gl/experiments/picture.h"

#define BIT(name) EXPERIMENT_BIT(EXPERIMENT_##name)

static void bind_sampled(const struct alterations *state, bool tiny_textures) {
    if (state->swapped_count == 0) {
        return;
    }
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < state->swapped_count; i++) {
        struct gl_object texture = state->swapped[i].texture;
        gl_ActiveTexture(GL_TEXTURE0 + state->swapped[i].unit);
        gl_BindTexture(texture.target,
                       tiny_textures ? gl_tiny_texture(texture.target) : texture.name);
    }
    gl_ActiveTexture((GLenum)app_unit);
}

static void begin_2x2(struct alterations *state) {
    size_t count = gl_sampled_textures(state->swapped);
    for (size_t i = 0; i < count; i++) {
        struct gl_sampled sampled = state->swapped[i];
        /* One that another context has deleted lives only as long as it stays bound. */
        if (sampled.type->samples_color && gl_object_exists(sampled.texture) &&
            gl_tiny_texture(sampled.texture.target)) {
            state->swapped[state->swapped_count++] = sampled;
        }
    }
    bind_sampled(state, true);
}

static void end_2x2(const struct alterations *state) {
    bind_sampled(state, false);
}

/* An empty scissor box: a viewport of no size would let drivers cull before the vertex work. */
static void begin_null_viewport(struct alterations *state) {
    state->scissor = scissor_save();
    scissor_to((GLint[4]){0});
}

static void end_null_viewport(const struct alterations *state) {
    scissor_restore(&state->scissor);
}

static void begin_mip_colors(struct alterations *state) {
    state->swapped_count = gl_sampled_textures(state->swapped);
    for (size_t i = 0; i < state->swapped_count; i++) {
        state->swaps[i] = textures_swap_for_mip_colors(&state->swapped[i], 0);
    }
}

/* Backwards, here and below, since two samplers may share a unit or a texture. */
static void end_mip_colors(const struct alterations *state) {
    for (size_t i = state->swapped_count; i-- > 0;) {
        textures_swap_back(&state->swapped[i], state->swaps[i]);
    }
}

static void begin_no_filtering(struct alterations *state) {
    size_t count = gl_sampled_textures(state->filtered);
    state->filtered_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct gl_sampled sampled = state->filtered[i];
        if (!textures_have_filtering(sampled.texture.target)) {
            continue;
        }
        struct filtering app = textures_filtering(&sampled);
        bool has_mipmaps = app.minifying >= GL_NEAREST_MIPMAP_NEAREST;
        state->filtered[state->filtered_count] = sampled;
        state->filterings[state->filtered_count++] = app;
        textures_set_filtering(
            &sampled, (struct filtering){has_mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST,
                                         GL_NEAREST, app.anisotropy > 0 ? 1 : 0});
    }
}

static void end_no_filtering(const struct alterations *state) {
    for (size_t i = state->filtered_count; i-- > 0;) {
        textures_set_filtering(&state->filtered[i], state->filterings[i]);
    }
}

/* In one solid colour, a layer of fog would hide the whole scene. */
static bool is_translucent(void) {
    bool writes_depth = gl_IsEnabled(GL_DEPTH_TEST) && gl_get_integer(GL_DEPTH_WRITEMASK);
    return gl_IsEnabled(GL_BLEND) && !writes_depth;
}

static enum variant_refusal use_flat_color(unsigned bits, GLuint *app_program) {
    GLfloat rgba[4];
    if (bits & BIT(OVERDRAW)) {
        flat_colors_of_overdraw(rgba);
        return gl_program_variant_use_color(rgba, false, app_program);
    }
    if (bits & BIT(SHADER_MAP)) {
        bool is_hatched = is_translucent();
        flat_colors_of_program(rgba, is_hatched);
        return gl_program_variant_use_color(rgba, is_hatched, app_program);
    }
    return gl_program_variant_use_flat(app_program);
}

static void begin_flat_color(struct alterations *state) {
    state->flat_refusal = use_flat_color(state->experiments, &state->app_program);
    state->is_flat = !state->flat_refusal;
    picture_note_uncolored(state->flat_refusal);
}

static void end_flat_color(const struct alterations *state) {
    if (state->is_flat) {
        gl_UseProgram(state->app_program);
    }
}

static void begin_blending(struct alterations *state) {
    bool adds = state->experiments & (BIT(OVERDRAW) | ALTER_TO_ADD_LAYERS);
    state->blending = adds ? blending_add() : blending_turn_off();
}

static void end_blending(const struct alterations *state) {
    blending_restore(&state->blending);
}

static void begin_wireframe(struct alterations *state) {
    state->needs_lines = !gl_has(GL_FEATURE_DESKTOP);
    if (!state->needs_lines) {
        gl_GetIntegerv(GL_POLYGON_MODE, state->polygon_modes);
        gl_PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
}

/* Only a compatibility profile has a mode for each face. */
static void end_wireframe(const struct alterations *state) {
    if (!state->needs_lines) {
        gl_PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_modes[0]);
    }
    if (!state->needs_lines && gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        gl_PolygonMode(GL_BACK, (GLenum)state->polygon_modes[1]);
    }
}

/* The textures come first, while the app's program can still say which it samples. */
static const struct step {
    unsigned any_of;
    unsigned none_of;
    void (*begin)(struct alterations *state);
    void (*end)(const struct alterations *state);
} steps[] = {
    {BIT(2X2), BIT(MIP_COLORS), begin_2x2, end_2x2},
    {BIT(MIP_COLORS), 0, begin_mip_colors, end_mip_colors},
    {BIT(NO_FILTERING), 0, begin_no_filtering, end_no_filtering},
    {BIT(NULL_VIEWPORT), 0, begin_null_viewport, end_null_viewport},
    {FLAT_COLOR_EXPERIMENTS, 0, begin_flat_color, end_flat_color},
    {BLENDING_EXPERIMENTS | ALTER_TO_ADD_LAYERS, 0, begin_blending, end_blending},
    {BIT(WIREFRAME), 0, begin_wireframe, end_wireframe},
};

/* Those that are timed need no guard, whose glGetError would stall a threaded driver. */
static bool needs_guard(const struct alterations *state) {
    return state->experiments & (PICTURE_EXPERIMENTS | ALTER_TO_ADD_LAYERS | BIT(NO_FILTERING));
}

void alterations_make(struct alterations *state, unsigned experiment_mask) {
    const unsigned need_gl_2 = BLENDING_EXPERIMENTS | ALTER_TO_ADD_LAYERS | BIT(NO_FILTERING);
    state->experiments = gl_current ? experiment_mask : 0;
    state->experiments &= gl_has(GL_FEATURE_BASELINE) ? ~0U : ~need_gl_2;
    state->made = 0;
    state->swapped_count = 0;
    state->is_flat = false;
    state->flat_refusal = VARIANT_NOT_REFUSED;
    state->needs_lines = false;
    struct gl_guard guard = needs_guard(state) ? gl_guard_begin() : (struct gl_guard){0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if ((state->experiments & steps[i].any_of) && !(state->experiments & steps[i].none_of)) {
            state->made |= 1U << i;
            steps[i].begin(state);
        }
    }
    if (needs_guard(state)) {
        gl_guard_end(guard);
    }
}

void alterations_undo(const struct alterations *state) {
    struct gl_guard guard = needs_guard(state) ? gl_guard_begin() : (struct gl_guard){0};
    for (size_t i = COUNT_OF(steps); i-- > 0;) {
        if (state->made >> i & 1) {
            steps[i].end(state);
        }
    }
    if (needs_guard(state)) {
        gl_guard_end(guard);
    }
}
