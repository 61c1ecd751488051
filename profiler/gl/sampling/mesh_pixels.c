#include "profiler/gl/sampling/mesh_pixels.h"

#include "base/number.h"
#include "gl/copy/scratch.h"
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

static double sum_of_red(const struct scratch *target) {
    struct pixels pixels = {0};
    scratch_read(target, &pixels);
    bool is_read = pixels.data && pixels.format == PIXEL_RGBA8;
    uint64_t sum = 0;
    for (size_t i = 0; is_read && i < pixels_count(&pixels); i++) {
        sum += ((const uint8_t *)pixels.data)[4 * i];
    }
    pixels_finish(&pixels);
    return is_read ? (double)sum : UNKNOWN;
}

/* Nothing but culling is left to drop a pixel. The state is to be restored even if it fails. */
static bool switch_tests_off(state_set *app_state) {
    bool culls = gl_IsEnabled(GL_CULL_FACE);
    bool is_done = state_neutralize(&state_of_context, STATE_DRAWING, app_state);
    gl_set_enabled(GL_CULL_FACE, culls);
    return is_done;
}

struct counting {
    const struct repeated_draw *draw;
    GLint viewport[4];
    double pixels;
};

static void count_in(void *data, const struct scratch *target) {
    struct counting *counting = data;
    const GLint *viewport = counting->viewport;
    state_set app_state = {0};
    bool is_drawn = switch_tests_off(&app_state);
    if (is_drawn) {
        gl_Viewport(0, 0, target->level.width, target->level.height);
        is_drawn = add_up_fragments(counting->draw);
        gl_Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }
    state_put_back(&app_state);
    counting->pixels = is_drawn ? sum_of_red(target) * SHRINK * SHRINK : UNKNOWN;
}

double mesh_pixels_count(const struct repeated_draw *draw) {
    if (gl_hazards(GL_HAZARD_UNSAVED_STATE)) {
        return UNKNOWN;
    }
    struct counting counting = {draw, .pixels = UNKNOWN};
    gl_GetIntegerv(GL_VIEWPORT, counting.viewport);
    struct scratch target =
        scratch_create(GL_RENDERBUFFER, MAX_OF(counting.viewport[2] / SHRINK, 1),
                       MAX_OF(counting.viewport[3] / SHRINK, 1));
    scratch_run_bound(&target, count_in, &counting);
    scratch_delete(&target);
    return counting.pixels;
}

bool mesh_pixels_query(const struct repeated_draw *draw, GLuint query) {
    state_set app_state = {0};
    bool is_drawn = !gl_hazards(GL_HAZARD_UNSAVED_STATE) && switch_tests_off(&app_state);
    if (is_drawn) {
        struct override override;
        override_begin(&override, EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER));
        gl_BeginQuery(GL_SAMPLES_PASSED, query);
        draw->issue(draw->data);
        gl_EndQuery(GL_SAMPLES_PASSED);
        override_end(&override);
    }
    state_put_back(&app_state);
    return is_drawn;
}
