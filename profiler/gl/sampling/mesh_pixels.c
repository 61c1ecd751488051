#include "profiler/gl/sampling/mesh_pixels.h"

#include "base/number.h"
#include "gl/hazards.h"
#include "gl/program_variant.h"
#include "profiler/gl/experiments/override.h"

enum {
    SHRINK = 4 /* each side, since reading all of the target would cost more than the probe */
};

/* Each fragment adds one to the red of its pixel. */
static bool add_up_fragments(const struct repeated_draw *draw) {
    const GLfloat one[4] = {1.0F / 255};
    GLuint app_program;
    if (gl_program_variant_use_color(one, false, &app_program) != VARIANT_NOT_REFUSED) {
        return false;
    }
    GLfloat clear[4];
    gl_GetFloatv(GL_COLOR_CLEAR_VALUE, clear);
    gl_ClearColor(0, 0, 0, 0);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    gl_ClearColor(clear[0], clear[1], clear[2], clear[3]);
    struct saved_blending blending = blending_add();
    draw->issue(draw->data);
    blending_restore(&blending);
    gl_UseProgram(app_program);
    return true;
}

static double sum_of_red(const struct scratch *target, GLsizei width, GLsizei height) {
    struct scratch corner = *target;
    corner.level.width = MIN_OF(width, target->level.width);
    corner.level.height = MIN_OF(height, target->level.height);
    struct pixels pixels = {0};
    scratch_read(&corner, &pixels);
    bool is_read = pixels.data && pixels.format == PIXEL_RGBA8;
    uint64_t sum = 0;
    for (size_t i = 0; is_read && i < pixels_count(&pixels); i++) {
        sum += ((const uint8_t *)pixels.data)[4 * i];
    }
    pixels_finish(&pixels);
    return is_read ? (double)sum : UNKNOWN;
}

double mesh_pixels_count(const struct repeated_draw *draw, const struct scratch *target) {
    if (gl_hazards(GL_HAZARD_UNSAVED_STATE)) {
        return UNKNOWN;
    }
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    GLsizei width = MAX_OF(viewport[2] / SHRINK, 1);
    GLsizei height = MAX_OF(viewport[3] / SHRINK, 1);
    bool culls = gl_IsEnabled(GL_CULL_FACE);
    state_set app_state = {0};
    bool is_drawn = state_neutralize(&state_of_context, STATE_DRAWING, &app_state);
    if (is_drawn) {
        gl_set_enabled(GL_CULL_FACE, culls);
        gl_Viewport(0, 0, width, height);
        is_drawn = add_up_fragments(draw);
        gl_Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }
    state_restore(&app_state);
    ARRAY_FINISH(&app_state);
    return is_drawn ? sum_of_red(target, width, height) * SHRINK * SHRINK : UNKNOWN;
}

void mesh_pixels_query(const struct repeated_draw *draw, GLuint query) {
    struct override override;
    override_begin(&override, EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER));
    gl_BeginQuery(GL_SAMPLES_PASSED, query);
    draw->issue(draw->data);
    gl_EndQuery(GL_SAMPLES_PASSED);
    override_end(&override);
}
