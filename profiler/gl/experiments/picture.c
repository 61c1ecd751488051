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
    bool has_copies;          /* of other passes, by a quad or a blit */
    bool copies_spared_draws; /* whose colours would be read as layers */
    size_t draws;
    double fresh_pixels; /* that this frame has cleared or replaced; may be infinite */
};

struct rendered {
    GLuint texture;
    size_t pass;
};

static THREAD_LOCAL struct {
    ARRAY(struct pass) passes;
    ARRAY(struct rendered) rendered; /* colour textures */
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

static void note_rendered_textures(size_t pass) {
    for (GLuint i = 0; i < attachment_count(); i++) {
        GLenum point = attachment_point(i);
        struct gl_object image = attachment_read(draw_binding(), point).object;
        bool is_sampleable = image.name && image.kind == GL_OBJECT_TEXTURE &&
                             attachment_aspect(point) == GL_COLOR_BUFFER_BIT;
        struct rendered *slot = is_sampleable ? ARRAY_PUSH(&frame.rendered) : NULL;
        if (slot) {
            *slot = (struct rendered){image.name, pass};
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
    if (pass && wanted.framebuffer) {
        note_rendered_textures(frame.passes.count - 1);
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

/* How many pixels a clear or a copy can have reached. */
static double find_reach(void) {
    if (!gl_IsEnabled(GL_SCISSOR_TEST)) {
        return __builtin_inf();
    }
    GLint box[4] = {0};
    gl_GetIntegerv(GL_SCISSOR_BOX, box);
    return (double)box[2] * box[3];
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
        pass->has_copies |= !is_clear;
        pass->fresh_pixels += has_color && !is_spared ? find_reach() : 0;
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

/* Returns whether the draw samples any. */
static bool take_in_earlier_passes(struct pass *pass) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = frame.rendered.count ? gl_sampled_textures(sampled) : 0;
    bool samples_any = false;
    for (size_t i = 0; i < count; i++) {
        ARRAY_FOR_EACH (rendered, &frame.rendered) {
            if (rendered->texture == sampled[i].texture.name) {
                const struct pass *source = &frame.passes.items[rendered->pass];
                pass->copies_spared_draws |=
                    source->has_spared_draws || source->copies_spared_draws;
                samples_any = true;
            }
        }
    }
    return samples_any;
}

static void paint_background(void) {
    state_set app_state = {0};
    state_neutralize(&state_of_context, STATE_TRANSFER, &app_state);
    clear_to_black();
    state_put_back(&app_state);
}

unsigned picture_choose_for_draw(unsigned experiment_mask, bool may_be_a_quad) {
    unsigned plain_mask = experiment_mask & ~(unsigned)PICTURE_EXPERIMENTS;
    if (!applies(experiment_mask)) {
        return plain_mask;
    }
    struct gl_guard guard = gl_guard_begin();
    struct pass *pass = find_pass();
    bool is_copy = pass && may_be_a_quad && take_in_earlier_passes(pass);
    bool is_taken = pass && !is_copy;
    /* The earlier pass has an opaque black background, which would hide what lies under it. */
    bool adds_layers = is_copy && (experiment_mask & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW)) &&
                       gl_IsEnabled(GL_BLEND);
    if ((is_taken || adds_layers) && !pass->has_background && (experiment_mask & NEED_BACKGROUND) &&
        !(experiment_mask & ALTER_NO_BACKGROUND)) {
        paint_background();
        pass->fresh_pixels = __builtin_inf();
    }
    if (pass) {
        pass->has_background = true;
        pass->has_copies |= is_copy;
        pass->draws += is_taken;
        pass->fresh_pixels += is_copy && !adds_layers ? find_reach() : 0;
    }
    frame.left_alone += !is_taken;
    gl_guard_end(guard);
    return is_taken ? experiment_mask : plain_mask | (adds_layers ? ALTER_TO_ADD_LAYERS : 0);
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

/* False for a pass that has no colour, or whose image is gone or another context's. */
static bool find_level(const struct pass *pass, const struct gl_level *window,
                       struct gl_level *level) {
    *level = *window;
    return pass->context == gl_current &&
           (!pass->framebuffer ||
            (pass->image.object.name && gl_object_exists(pass->image.object) &&
             attachment_level(&pass->image, level)));
}

/* As a scene is, even at half the resolution, and as an atlas, a shadow map or an icon is not. */
static bool may_fill_screen(const struct gl_level *level, const struct gl_level *window) {
    const double max_stretch = 1.1;
    double stretch =
        (double)level->width * window->height / ((double)level->height * window->width);
    return stretch < max_stretch && stretch > 1 / max_stretch && 2 * level->width >= window->width;
}

/* Unknown unless this frame's draws made all of the picture. */
static struct overdraw count_layers(const struct pass *pass, const struct gl_level *level) {
    struct overdraw overdraw = {UNKNOWN};
    struct pixels pixels = {0};
    if (!pass->has_spared_draws && !pass->copies_spared_draws &&
        pass->fresh_pixels >= (double)level->width * level->height &&
        pixels_read(&pixels, &pass->image, level, &(struct error){0})) {
        overdraw = legend_count_layers(&pixels);
    }
    pixels_finish(&pixels);
    return overdraw;
}

struct screen_layers {
    struct overdraw deepest;
    bool misses_draws;          /* a target with draws of its own could not be read */
    bool is_from_a_copy;        /* later passes may have darkened it */
    const struct pass *busiest; /* of those that cannot fill the screen */
};

static void add_pass(struct screen_layers *screen, const struct pass *pass,
                     const struct gl_level *window) {
    struct gl_level level;
    if (!find_level(pass, window, &level)) {
        return;
    }
    bool has_draws = pass->draws > 0 || pass->has_spared_draws;
    if (pass->framebuffer && !may_fill_screen(&level, window)) {
        bool is_busiest = pass->draws > (screen->busiest ? screen->busiest->draws : 0);
        screen->busiest = is_busiest ? pass : screen->busiest;
    } else if (has_draws || !pass->framebuffer) {
        struct overdraw overdraw = count_layers(pass, &level);
        screen->misses_draws |= has_draws && !number_known(overdraw.mean);
        if (number_known(overdraw.mean) && !(overdraw.mean <= screen->deepest.mean)) {
            screen->deepest = overdraw;
            screen->is_from_a_copy = pass->has_copies;
        }
    }
}

/*
 * The screen has at least the layers of any target that fills it. Where some may be missing, a mean
 * below 1 could be that of a sparse overlay on a covered screen.
 */
struct overdraw picture_measure_overdraw(int window_width, int window_height) {
    if (frame.uncolored.count) {
        return (struct overdraw){UNKNOWN};
    }
    struct gl_guard guard = gl_guard_begin();
    const struct gl_level window = {.width = window_width, .height = window_height};
    struct screen_layers screen = {{UNKNOWN}};
    ARRAY_FOR_EACH (pass, &frame.passes) {
        add_pass(&screen, pass, &window);
    }
    struct overdraw overdraw = screen.deepest;
    bool is_in_doubt = screen.misses_draws || screen.is_from_a_copy;
    struct gl_level level;
    if (!number_known(overdraw.mean) && !screen.misses_draws && screen.busiest &&
        find_level(screen.busiest, &window, &level)) {
        overdraw = count_layers(screen.busiest, &level);
        is_in_doubt = true;
    }
    gl_guard_end(guard);
    overdraw.is_at_least |= screen.misses_draws;
    overdraw.mean = is_in_doubt && overdraw.mean < 1 ? UNKNOWN : overdraw.mean;
    return overdraw;
}

void picture_describe(struct picture_legend *legend) {
    legend->left_alone = frame.left_alone;
    legend->uncolored = frame.uncolored;
    flat_colors_list_programs(legend);
}
