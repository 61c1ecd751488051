#include "profiler/gl/experiments/picture.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/copy/pixels.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/samplers.h"
#include "profiler/gl/experiments/flat_colors.h"

enum {
    /* These show nothing of the app's background, so they need a known one. */
    NEED_BACKGROUND = EXPERIMENT_BIT(EXPERIMENT_WIREFRAME) | EXPERIMENT_BIT(EXPERIMENT_OVERDRAW),
};

struct pass {
    const struct gl_context *context;
    GLuint framebuffer;
    struct attachment image; /* its first colour */
    bool has_background;
    bool has_spared_draws;
    size_t draws;
};

static THREAD_LOCAL struct {
    ARRAY(struct pass) passes;
    ARRAY(GLuint) rendered; /* colour textures */
    size_t left_alone;
    struct refused_draws uncolored;
} frame;

void picture_begin_frame(void) {
    ARRAY_FINISH(&frame.passes);
    ARRAY_FINISH(&frame.rendered);
    frame.left_alone = 0;
    frame.uncolored = (struct refused_draws){0};
}

static bool applies(unsigned experiment_mask) {
    return (experiment_mask & PICTURE_EXPERIMENTS) &&
           !gl_hazards(GL_HAZARD_OLD_CONTEXT | GL_HAZARD_NO_ERROR);
}

static GLenum draw_binding(void) {
    return gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
}

static void note_rendered_textures(void) {
    for (GLuint i = 0; i < attachment_count(); i++) {
        GLenum point = attachment_point(i);
        struct gl_object image = attachment_read(draw_binding(), point).object;
        bool is_sampleable = image.name && image.kind == GL_OBJECT_TEXTURE &&
                             attachment_aspect(point) == GL_COLOR_BUFFER_BIT;
        GLuint *slot = is_sampleable ? ARRAY_PUSH(&frame.rendered) : NULL;
        if (slot) {
            *slot = image.name;
        }
    }
}

/* Of the framebuffer that is bound. NULL without memory. */
static struct pass *find_pass(void) {
    struct pass wanted = {gl_current, gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER)};
    if (wanted.framebuffer) {
        wanted.image = attachment_read(draw_binding(), GL_COLOR_ATTACHMENT0);
    }
    ARRAY_FOR_EACH (pass, &frame.passes) {
        if (pass->context == gl_current && pass->framebuffer == wanted.framebuffer &&
            attachment_equal(&pass->image, &wanted.image)) {
            return pass;
        }
    }
    struct pass *pass = ARRAY_PUSH(&frame.passes);
    if (pass) {
        *pass = wanted;
    }
    if (wanted.framebuffer) {
        note_rendered_textures();
    }
    return pass;
}

static void clear_to_black(void) {
    GLfloat app_color[4] = {0};
    gl_GetFloatv(GL_COLOR_CLEAR_VALUE, app_color);
    gl_ClearColor(0, 0, 0, 1);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    gl_ClearColor(app_color[0], app_color[1], app_color[2], app_color[3]);
}

static void note_action(unsigned experiment_mask, GLuint framebuffer, bool is_clear,
                        bool has_color) {
    if (!applies(experiment_mask)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct gl_object app_target =
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, framebuffer, GL_DRAW_FRAMEBUFFER});
    struct pass *pass = find_pass();
    bool needs_black =
        is_clear && has_color && (experiment_mask & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW));
    bool is_spared = needs_black && (experiment_mask & ALTER_NO_BACKGROUND);
    if (pass) {
        pass->has_background |= has_color && !is_spared;
    }
    /* Under the app's own scissor and masks. */
    if (needs_black && !is_spared) {
        clear_to_black();
    }
    gl_object_bind(app_target);
    gl_guard_end(guard);
}

void picture_after_clear(unsigned experiment_mask, GLuint framebuffer, bool has_color) {
    note_action(experiment_mask, framebuffer, true, has_color);
}

void picture_after_blit(unsigned experiment_mask, GLuint framebuffer) {
    note_action(experiment_mask, framebuffer, false, true);
}

static bool samples_an_earlier_pass(void) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = frame.rendered.count ? gl_sampled_textures(sampled) : 0;
    for (size_t i = 0; i < count; i++) {
        ARRAY_FOR_EACH (name, &frame.rendered) {
            if (*name == sampled[i].texture.name) {
                return true;
            }
        }
    }
    return false;
}

static void paint_background(void) {
    state_set app_state = {0};
    state_neutralize(&state_of_context, STATE_TRANSFER, &app_state);
    clear_to_black();
    state_restore(&app_state);
    ARRAY_FINISH(&app_state);
}

bool picture_takes_draw(unsigned experiment_mask, bool may_be_a_quad) {
    if (!applies(experiment_mask)) {
        return false;
    }
    struct gl_guard guard = gl_guard_begin();
    struct pass *pass = find_pass();
    bool is_taken = pass && !(may_be_a_quad && samples_an_earlier_pass());
    if (is_taken && !pass->has_background && (experiment_mask & NEED_BACKGROUND) &&
        !(experiment_mask & ALTER_NO_BACKGROUND)) {
        paint_background();
    }
    if (pass) {
        pass->has_background = true;
        pass->draws += is_taken;
    }
    frame.left_alone += !is_taken;
    gl_guard_end(guard);
    return is_taken;
}

void picture_note_spared(unsigned experiment_mask) {
    if (!applies(experiment_mask)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct pass *pass = find_pass();
    if (pass) {
        pass->has_background = true;
        pass->has_spared_draws = true;
    }
    gl_guard_end(guard);
}

void picture_note_uncolored(enum variant_refusal reason) {
    refused_draws_add(&frame.uncolored, reason, 1);
}

static struct pass *find_busiest(void) {
    struct pass *busiest = NULL;
    ARRAY_FOR_EACH (pass, &frame.passes) {
        bool has_color = !pass->framebuffer || pass->image.object.name;
        if (pass->context == gl_current && has_color &&
            pass->draws > (busiest ? busiest->draws : 0)) {
            busiest = pass;
        }
    }
    return busiest;
}

struct overdraw picture_measure_overdraw(int window_width, int window_height) {
    struct overdraw overdraw = {UNKNOWN};
    struct pass *pass = frame.uncolored.count ? NULL : find_busiest();
    if (!pass || pass->has_spared_draws) {
        return overdraw;
    }
    struct gl_guard guard = gl_guard_begin();
    struct gl_level level = {.width = window_width, .height = window_height};
    struct pixels pixels = {0};
    bool is_there = !pass->framebuffer || (gl_object_exists(pass->image.object) &&
                                           attachment_level(&pass->image, &level));
    if (is_there && pixels_read(&pixels, &pass->image, &level, &(struct error){0})) {
        overdraw = legend_count_layers(&pixels);
    }
    pixels_finish(&pixels);
    gl_guard_end(guard);
    return overdraw;
}

void picture_describe(struct picture_legend *legend) {
    legend->left_alone = frame.left_alone;
    legend->uncolored = frame.uncolored;
    flat_colors_list_programs(legend);
}
