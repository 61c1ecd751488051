#include "profiler/gl/experiments/alterations.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/program_variant.h"
#include "gl/tiny_textures.h"
#include "profiler/gl/experiments/flat_colors.h"
#include "profiler/gl/experiments/picture.h"

#define BIT(name) EXPERIMENT_BIT(EXPERIMENT_##name)

static void bind_sampled(const struct alterations *it, bool tiny_textures) {
    if (it->swapped_count == 0) {
        return;
    }
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < it->swapped_count; i++) {
        struct gl_object texture = it->swapped[i].texture;
        gl_ActiveTexture(GL_TEXTURE0 + it->swapped[i].unit);
        gl_BindTexture(texture.target,
                       tiny_textures ? gl_tiny_texture(texture.target) : texture.name);
    }
    gl_ActiveTexture((GLenum)app_unit);
}

static void begin_2x2(struct alterations *it) {
    size_t count = gl_sampled_textures(it->swapped);
    for (size_t i = 0; i < count; i++) {
        struct gl_sampled sampled = it->swapped[i];
        /* One that another context has deleted lives only as long as it stays bound. */
        if (sampled.type->samples_color && gl_object_exists(sampled.texture) &&
            gl_tiny_texture(sampled.texture.target)) {
            it->swapped[it->swapped_count++] = sampled;
        }
    }
    bind_sampled(it, true);
}

static void end_2x2(const struct alterations *it) {
    bind_sampled(it, false);
}

/* Where there are several viewports, the plain calls would overwrite every one's scissor. */
static void set_scissor(bool is_enabled, const GLint *box) {
    if (!gl_has(GL_FEATURE_VIEWPORT_ARRAY)) {
        gl_set_enabled(GL_SCISSOR_TEST, is_enabled);
        gl_Scissor(box[0], box[1], box[2], box[3]);
        return;
    }
    gl_Enablei_type *set = is_enabled ? GL_BY_FEATURE(VIEWPORT_ARRAY, Enablei)
                                      : GL_BY_FEATURE(VIEWPORT_ARRAY, Disablei);
    set(GL_SCISSOR_TEST, 0);
    GL_BY_FEATURE(VIEWPORT_ARRAY, ScissorIndexedv)(0, box);
}

/* An empty scissor box: a viewport of no size would let drivers cull before the vertex work. */
static void begin_null_viewport(struct alterations *it) {
    it->had_scissor_test = gl_IsEnabled(GL_SCISSOR_TEST);
    gl_GetIntegerv(GL_SCISSOR_BOX, it->scissor);
    set_scissor(true, (GLint[4]){0});
}

static void end_null_viewport(const struct alterations *it) {
    set_scissor(it->had_scissor_test, it->scissor);
}

static void begin_mip_colors(struct alterations *it) {
    it->swapped_count = gl_sampled_textures(it->swapped);
    for (size_t i = 0; i < it->swapped_count; i++) {
        it->swaps[i] = textures_swap_for_mip_colors(&it->swapped[i], 0);
    }
}

/* Backwards, here and below, since two samplers may share a unit or a texture. */
static void end_mip_colors(const struct alterations *it) {
    for (size_t i = it->swapped_count; i-- > 0;) {
        textures_swap_back(&it->swapped[i], it->swaps[i]);
    }
}

static void begin_no_filtering(struct alterations *it) {
    size_t count = gl_sampled_textures(it->filtered);
    it->filtered_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct gl_sampled sampled = it->filtered[i];
        GLenum target = sampled.texture.target;
        if (target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_2D_MULTISAMPLE ||
            target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
            continue;
        }
        struct filtering app = textures_filtering(&sampled);
        bool has_mipmaps = app.minifying >= GL_NEAREST_MIPMAP_NEAREST;
        it->filtered[it->filtered_count] = sampled;
        it->filterings[it->filtered_count++] = app;
        textures_set_filtering(
            &sampled, (struct filtering){has_mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST,
                                         GL_NEAREST, app.anisotropy > 0 ? 1 : 0});
    }
}

static void end_no_filtering(const struct alterations *it) {
    for (size_t i = it->filtered_count; i-- > 0;) {
        textures_set_filtering(&it->filtered[i], it->filterings[i]);
    }
}

/* In one solid colour, a layer of fog would hide the whole scene. */
static bool is_see_through(void) {
    bool writes_depth = gl_IsEnabled(GL_DEPTH_TEST) && gl_get_integer(GL_DEPTH_WRITEMASK);
    return gl_IsEnabled(GL_BLEND) && !writes_depth;
}

static void begin_flat_color(struct alterations *it) {
    GLfloat rgba[4] = {0.5F, 0.5F, 0.5F, 0.5F};
    bool is_hatched = false;
    if (it->experiments & BIT(OVERDRAW)) {
        flat_colors_of_overdraw(rgba);
    } else if (it->experiments & BIT(SHADER_MAP)) {
        is_hatched = is_see_through();
        flat_colors_of_program(rgba, is_hatched);
    }
    it->is_flat = gl_program_variant_use_color(rgba, is_hatched, &it->app_program);
    if (!it->is_flat && (it->experiments & (BIT(OVERDRAW) | BIT(SHADER_MAP)))) {
        picture_note_uncolored();
    }
}

static void end_flat_color(const struct alterations *it) {
    if (it->is_flat) {
        gl_UseProgram(it->app_program);
    }
}

static void begin_blending(struct alterations *it) {
    it->blending = it->experiments & BIT(OVERDRAW) ? blending_add() : blending_turn_off();
}

static void end_blending(const struct alterations *it) {
    blending_restore(&it->blending);
}

static void begin_wireframe(struct alterations *it) {
    it->needs_lines = !gl_has(GL_FEATURE_DESKTOP);
    if (!it->needs_lines) {
        gl_GetIntegerv(GL_POLYGON_MODE, it->polygon_modes);
        gl_PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
}

/* Only a compatibility profile has a mode for each face. */
static void end_wireframe(const struct alterations *it) {
    if (!it->needs_lines) {
        gl_PolygonMode(GL_FRONT_AND_BACK, (GLenum)it->polygon_modes[0]);
    }
    if (!it->needs_lines && gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        gl_PolygonMode(GL_BACK, (GLenum)it->polygon_modes[1]);
    }
}

/* The textures come first, while the app's program can still say which it samples. */
static const struct step {
    unsigned any_of;
    unsigned none_of;
    void (*begin)(struct alterations *it);
    void (*end)(const struct alterations *it);
} steps[] = {
    {BIT(2X2), BIT(MIP_COLORS), begin_2x2, end_2x2},
    {BIT(MIP_COLORS), 0, begin_mip_colors, end_mip_colors},
    {BIT(NO_FILTERING), 0, begin_no_filtering, end_no_filtering},
    {BIT(NULL_VIEWPORT), 0, begin_null_viewport, end_null_viewport},
    {FLAT_COLOR_EXPERIMENTS, 0, begin_flat_color, end_flat_color},
    {BLENDING_EXPERIMENTS, 0, begin_blending, end_blending},
    {BIT(WIREFRAME), 0, begin_wireframe, end_wireframe},
};

/* Those that are timed need no guard, whose glGetError would stall a threaded driver. */
static bool needs_guard(const struct alterations *it) {
    return it->experiments & (PICTURE_EXPERIMENTS | BIT(NO_FILTERING));
}

void alterations_make(struct alterations *it, unsigned experiment_mask) {
    const unsigned need_gl_2 = BLENDING_EXPERIMENTS | BIT(NO_FILTERING);
    it->experiments = gl_current ? experiment_mask : 0;
    it->experiments &= gl_has(GL_FEATURE_BASELINE) ? ~0U : ~need_gl_2;
    it->made = 0;
    it->swapped_count = 0;
    it->is_flat = false;
    it->needs_lines = false;
    struct gl_guard guard = needs_guard(it) ? gl_guard_begin() : (struct gl_guard){0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if ((it->experiments & steps[i].any_of) && !(it->experiments & steps[i].none_of)) {
            it->made |= 1U << i;
            steps[i].begin(it);
        }
    }
    if (needs_guard(it)) {
        gl_guard_end(guard);
    }
}

void alterations_undo(const struct alterations *it) {
    struct gl_guard guard = needs_guard(it) ? gl_guard_begin() : (struct gl_guard){0};
    for (size_t i = COUNT_OF(steps); i-- > 0;) {
        if (it->made >> i & 1) {
            steps[i].end(it);
        }
    }
    if (needs_guard(it)) {
        gl_guard_end(guard);
    }
}
