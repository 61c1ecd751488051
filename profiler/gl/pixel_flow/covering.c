#include "profiler/gl/pixel_flow/covering.h"

#include "base/log.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "profiler/gl/pixel_flow/context.h"
#include "profiler/gl/scratch_draw.h"
#include "profiler/gl/usage/usage.h"

enum {
    MAX_DRAWS = 2000,
    /* An experiment changes what the app's timers read in any case. */
    HAZARDS = GL_HAZARDS_OF_REPEATING & ~GL_HAZARD_TIMING_QUERY,
};

static struct covering_trial *current_trial(void) {
    return &gl_current->pixel_flow->covering_trial;
}

static bool has_scratches(const struct covering_trial *trial) {
    return scratch_exists(&trial->scratches[0]) && scratch_exists(&trial->scratches[1]);
}

static void close_trial(struct covering_trial *trial) {
    struct gl_guard guard = gl_guard_begin();
    for (size_t i = 0; i < COUNT_OF(trial->scratches); i++) {
        scratch_delete(&trial->scratches[i]);
    }
    gl_guard_end(guard);
    trial->is_open = false;
}

static void clear_to_grey(GLfloat grey) {
    GLfloat app_color[4] = {0};
    gl_GetFloatv(GL_COLOR_CLEAR_VALUE, app_color);
    gl_ClearColor(grey, grey, grey, grey);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    gl_ClearColor(app_color[0], app_color[1], app_color[2], app_color[3]);
}

struct repeat {
    const struct gl_draw *draw;
    bool is_first; /* that one has no scissor or mask that would hinder a clear */
    GLfloat background;
};

static void repeat_draw(void *data, const struct scratch *scratch) {
    const struct repeat *repeat = data;
    (void)scratch;
    if (repeat->is_first) {
        clear_to_grey(repeat->background);
    }
    gl_draw_issue(repeat->draw);
}

static bool draw_over_both(const struct covering_trial *trial, const struct gl_draw *draw) {
    bool is_drawn = true;
    for (size_t i = 0; is_drawn && i < COUNT_OF(trial->scratches); i++) {
        struct repeat repeat = {draw, trial->draws == 0, (GLfloat)i};
        is_drawn = !scratch_draw(HAZARDS, &trial->scratches[i], repeat_draw, &repeat);
    }
    return is_drawn;
}

static bool is_covered(const struct covering_trial *trial) {
    if (!has_scratches(trial) || gl_hazards(GL_HAZARDS_OF_CALLS | GL_HAZARDS_OF_WAITING)) {
        return false;
    }
    struct gl_guard guard = gl_guard_begin();
    struct pixels pictures[2] = {0};
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        scratch_read(&trial->scratches[i], &pictures[i]);
    }
    gl_guard_end(guard);
    return scratch_count_differing(&pictures[0], &pictures[1]) == 0;
}

static bool is_plain_blend(GLenum equation, GLenum source, GLenum destination) {
    GLint from = gl_get_integer(source);
    GLint to = gl_get_integer(destination);
    return gl_get_integer(equation) == GL_FUNC_ADD &&
           (from == GL_ZERO || from == GL_ONE || from == GL_SRC_ALPHA) &&
           (to == GL_ZERO || to == GL_ONE_MINUS_SRC_ALPHA);
}

/*
 * The scratch target cannot tell which layers a draw covers. And other blending may add to a target
 * that has more range than it.
 */
static bool can_replace_pixels(const struct targets *targets) {
    if (targets->count > 0 && targets->items[0].part.layer == IMAGE_ALL_LAYERS) {
        return false;
    }
    bool has_one_color = targets->count == 1 || targets->items[1].part.aspect != ASPECT_COLOR;
    return !gl_IsEnabled(GL_BLEND) ||
           (has_one_color &&
            is_plain_blend(GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB) &&
            is_plain_blend(GL_BLEND_EQUATION_ALPHA, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA));
}

static const struct image_part *find_aspect(const struct image_part *parts, size_t count,
                                            enum image_aspect aspect) {
    for (size_t i = 0; i < count; i++) {
        if (parts[i].aspect == aspect) {
            return &parts[i];
        }
    }
    return NULL;
}

static bool samples_its_target(const struct pixel_operation *operation) {
    for (size_t i = 0; i < operation->written_count; i++) {
        for (size_t unit = 0; unit < operation->sampled_count; unit++) {
            if (operation->sampled[unit] == operation->written[i].image) {
                return true;
            }
        }
    }
    return false;
}

/* The scratch target has no depth or stencil, so a draw counts only if they cannot matter. */
static bool add_draw(struct covering_trial *trial, const struct gl_draw *draw,
                     const struct pixel_operation *operation) {
    const struct image_part *depth =
        find_aspect(operation->read, operation->read_count, ASPECT_DEPTH);
    if (depth && !trial->has_tested_depth) {
        trial->has_tested_depth = true;
        trial->depth_may_mask = !persistence_is_blank(depth);
    }
    const struct image_part *color =
        find_aspect(operation->written, operation->written_count, ASPECT_COLOR);
    bool counts = draw && color && has_scratches(trial) && !(depth && trial->depth_may_mask) &&
                  !find_aspect(operation->read, operation->read_count, ASPECT_STENCIL) &&
                  !samples_its_target(operation) && can_replace_pixels(&trial->targets);
    if (counts) {
        statistics_drop(&gl_current->usage->statistics);
        counts = draw_over_both(trial, draw);
    }
    if (find_aspect(operation->written, operation->written_count, ASPECT_DEPTH)) {
        trial->depth_may_mask |= !counts || color->bits != ~0U || gl_IsEnabled(GL_BLEND);
    }
    trial->draws++;
    return counts;
}

enum covering covering_begin(const struct gl_draw *draw, const struct known_targets *known,
                             unsigned frame) {
    covering_end();
    if (gl_hazards(HAZARDS) || !can_replace_pixels(&known->targets)) {
        return COVERING_NO;
    }
    struct covering_trial *trial = current_trial();
    *trial = (struct covering_trial){true, known->targets, .frame = frame};
    struct gl_guard guard = gl_guard_begin();
    for (size_t i = 0; i < COUNT_OF(trial->scratches); i++) {
        const struct sized_part *target = &trial->targets.items[0];
        trial->scratches[i] = scratch_create(GL_TEXTURE_2D, target->width, target->height);
    }
    gl_guard_end(guard);
    bool is_drawn = add_draw(trial, draw, &known->operation);
    if (is_drawn && !is_covered(trial)) {
        return COVERING_PENDING;
    }
    close_trial(trial);
    return is_drawn ? COVERING_YES : COVERING_NO;
}

static bool are_same_targets(const struct targets *one, const struct targets *other) {
    bool are_same = one->count == other->count;
    for (size_t i = 0; are_same && i < one->count; i++) {
        const struct image_part *part = &one->items[i].part;
        const struct image_part *other_part = &other->items[i].part;
        are_same = part->image == other_part->image && part->level == other_part->level &&
                   part->layer == other_part->layer;
    }
    return are_same;
}

void covering_follow(const struct gl_draw *draw, const struct known_targets *known,
                     unsigned frame) {
    struct covering_trial *trial = current_trial();
    if (trial->is_open && trial->frame == frame && trial->draws < MAX_DRAWS &&
        are_same_targets(&trial->targets, &known->targets)) {
        add_draw(trial, draw, &known->operation);
    } else {
        covering_end();
    }
}

void covering_end(void) {
    struct covering_trial *trial = current_trial();
    if (!trial->is_open) {
        return;
    }
    bool covers = is_covered(trial);
    close_trial(trial);
    if (!covers) {
        log_debug(LOG_APP, "%zu draws do not cover their uncleared target, so they are spared",
                  trial->draws);
    }
    for (size_t i = 0; !covers && i < trial->targets.count; i++) {
        persistence_refute_covering(trial->targets.items[i].part.image);
    }
}
