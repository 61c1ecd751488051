#include "profiler/gl/pixel_flow/pixel_flow.h"

#include "gl/app_features.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/track.h"
#include "profiler/experiments.h"
#include "profiler/gl/pixel_flow/context.h"
#include "profiler/gl/pixel_flow/covering.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/usage/usage.h"

#include <stdlib.h>
#include <string.h>

atomic_bool pixel_flow_is_tracking;

static atomic_uint tracked_frames; /* up to the warm-up */
static atomic_uint frame_number;
static atomic_bool has_conditional_draws; /* else nobody need ask which queries are open */
static atomic_size_t spared_draws;

void pixel_flow_set_on(bool is_on) {
    if (atomic_exchange(&pixel_flow_is_tracking, is_on) != is_on) {
        persistence_forget_all();
        tracked_frames = 0;
    }
}

bool pixel_flow_is_warm(void) {
    return tracked_frames > PERSISTENCE_WARM_UP_FRAMES;
}

size_t pixel_flow_end_frame(const void *surface, bool is_first) {
    if (pixel_flow_is_on()) {
        if (pixel_flow_enter_context()) {
            covering_end();
        }
        frame_number++;
        persistence_end_frame(surface, is_first);
        tracked_frames += !pixel_flow_is_warm();
    }
    return atomic_exchange(&spared_draws, 0);
}

void pixel_flow_forget_surface(const void *surface) {
    if (!pixel_flow_is_on()) {
        return;
    }
    persistence_forget_presenter(surface);
    for (enum image_aspect aspect = 0; aspect <= ASPECT_STENCIL; aspect++) {
        persistence_forget_image(parts_id_of_window(surface, aspect));
    }
}

struct draw_facts {
    const struct gl_draw *draw; /* NULL for a legacy draw */
    unsigned touches;           /* what a list may set before it draws */
};

static struct image_area find_bounds(unsigned touches) {
    bool has_many = gl_has(GL_FEATURE_VIEWPORT_ARRAY) && gl_hazards(GL_HAZARD_UNSAVED_STATE);
    if (has_many || (touches & (GL_LIST_TOUCHES_BOUNDS | GL_LIST_TOUCHES_SCISSOR))) {
        return WHOLE_IMAGE;
    }
    GLint box[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, box);
    return parts_scissored(parts_area(box[0], box[1], box[2], box[3]));
}

static unsigned written_stencil_bits(const struct sized_part *target) {
    static const GLenum operations[] = {
        GL_STENCIL_FAIL,      GL_STENCIL_PASS_DEPTH_FAIL,      GL_STENCIL_PASS_DEPTH_PASS,
        GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS,
    };
    if (!gl_has(GL_FEATURE_BASELINE)) {
        return parts_written_bits(target);
    }
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (gl_get_integer(operations[i]) != GL_KEEP) {
            bool are_alike =
                gl_get_integer(GL_STENCIL_WRITEMASK) == gl_get_integer(GL_STENCIL_BACK_WRITEMASK);
            return are_alike ? parts_written_bits(target) : ~0U;
        }
    }
    return 0;
}

static void add_target(struct pixel_operation *operation, const struct sized_part *target,
                       struct image_area bounds, unsigned touches) {
    static const struct {
        GLenum test;
        unsigned touch;
    } aspects[] = {
        [ASPECT_COLOR] = {GL_NONE, GL_LIST_TOUCHES_BOUNDS},
        [ASPECT_DEPTH] = {GL_DEPTH_TEST, GL_LIST_TOUCHES_DEPTH},
        [ASPECT_STENCIL] = {GL_STENCIL_TEST, GL_LIST_TOUCHES_STENCIL},
    };
    enum image_aspect aspect = target->part.aspect;
    bool is_unknown = touches & aspects[aspect].touch;
    if (aspect != ASPECT_COLOR && !is_unknown && !gl_IsEnabled(aspects[aspect].test)) {
        return;
    }
    struct image_part part = parts_within(target, bounds);
    if (aspect != ASPECT_COLOR) {
        operation->read[operation->read_count++] = part;
    }
    if (!is_unknown) {
        part.bits =
            aspect == ASPECT_STENCIL ? written_stencil_bits(target) : parts_written_bits(target);
    }
    if (part.bits) {
        operation->written[operation->written_count++] = part;
    }
}

/* Without a program, an extension's assembly one may be at work. */
static bool samplers_can_be_listed(void) {
    return !gl_hazards(GL_HAZARD_UNLINKED_PROGRAM) &&
           !(gl_hazards(GL_HAZARD_UNSAVED_STATE) && !gl_program_at(GL_FRAGMENT_STAGE));
}

static void add_reads(struct pixel_operation *operation, bool is_program_known) {
    parts_add_sampled(operation, is_program_known);
    if (gl_app_uses(GL_APP_USES_IMAGES)) {
        GLuint programs[GL_DRAW_STAGES] = {0};
        bool has_one = is_program_known && gl_draw_programs(programs) == 1;
        parts_add_images(operation, has_one ? programs[0] : 0);
    }
}

/* Otherwise a fragment shader that stores runs whatever the depth and stencil tests say. */
static bool may_test_before_storing(void) {
    char *source = gl_program_source(gl_program_at(GL_FRAGMENT_STAGE), GL_FRAGMENT_SHADER);
    bool may_test = !source || strstr(source, "early_fragment_tests");
    free(source);
    return may_test;
}

/* What it writes elsewhere owes nothing to the depth and the stencil, as a rule. */
static void add_side_effects(struct pixel_operation *operation, unsigned hazards) {
    size_t written_count = operation->written_count;
    size_t read_count = operation->read_count;
    bool needs_tests = (hazards & GL_HAZARD_SHADER_STORES) && may_test_before_storing();
    operation->written_count = 0;
    operation->read_count = needs_tests ? read_count : 0;
    operation->writes_elsewhere = true;
    persistence_add(operation);
    operation->written_count = written_count;
    operation->read_count = read_count;
    operation->writes_elsewhere = false;
}

static uint64_t signature_of(const struct gl_draw *draw) {
    const GLuint facts[] = {gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE), draw->mode,
                            (GLuint)draw->count, gl_IsEnabled(GL_BLEND)};
    return id_hash(0, facts, sizeof facts) | 1;
}

static bool writes_whole_colors(const struct pixel_operation *operation,
                                const struct targets *targets) {
    size_t count = 0;
    for (; count < targets->count && targets->items[count].part.aspect == ASPECT_COLOR; count++) {
        const struct image_part *part = &operation->written[count];
        if (count == operation->written_count || part->aspect != ASPECT_COLOR ||
            part->bits != ~0U || memcmp(&part->area, &WHOLE_IMAGE, sizeof part->area) != 0) {
            return false;
        }
    }
    return true;
}

static void describe(struct known_targets *known, struct draw_facts facts) {
    const struct targets *targets = &known->targets;
    struct pixel_operation *operation = &known->operation;
    operation->written_count = 0;
    operation->read_count = 0;
    struct image_area bounds = find_bounds(facts.touches);
    bool has_pixels = bounds.left < bounds.right && bounds.bottom < bounds.top &&
                      !(gl_has(GL_FEATURE_ES3) && gl_IsEnabled(GL_RASTERIZER_DISCARD));
    for (size_t i = 0; has_pixels && i < targets->count; i++) {
        add_target(operation, &targets->items[i], bounds, facts.touches);
    }
    known->is_whole = writes_whole_colors(operation, targets);
    operation->signature = facts.draw && known->is_whole ? signature_of(facts.draw) : 0;
}

/* Only the first draw in a state can be the one that covers the target. */
static struct pixel_operation *find_operation(const struct pixel_flow_window *window,
                                              struct draw_facts facts) {
    struct usage *usage = gl_current->usage;
    struct known_targets *known = &gl_current->pixel_flow->known_targets;
    parts_of_targets(known, window);
    known->operation.signature = 0;
    known->operation.sampled_count = 0;
    known->operation.covering = COVERING_UNTRIED;
    if (!known->has_operation || known->revision != usage->revision || facts.touches) {
        describe(known, facts);
    }
    known->has_operation = !facts.touches;
    known->revision = usage->revision;
    return &known->operation;
}

static enum sparing classify_draw(const struct pixel_flow_window *window, struct draw_facts facts) {
    const struct known_targets *known = &gl_current->pixel_flow->known_targets;
    struct pixel_operation *operation = find_operation(window, facts);
    unsigned hazards = gl_hazards(GL_HAZARDS_OF_ALTERING);
    bool hides_program = facts.touches & GL_LIST_TOUCHES_PROGRAM;
    if (hides_program && gl_app_uses(GL_APP_USES_STORAGE)) {
        hazards |= GL_HAZARD_SHADER_STORES;
    }
    if (persistence_has_offscreen()) {
        add_reads(operation, !hides_program && samplers_can_be_listed());
    }
    covering_follow(facts.draw, known, frame_number);
    operation->is_conditional = gl_hazards(GL_HAZARD_CONDITIONAL_RENDER);
    if (operation->is_conditional) {
        has_conditional_draws = true;
    }
    operation->is_counted = has_conditional_draws && gl_hazards(GL_HAZARD_COUNTING_QUERY);
    if (hazards) {
        add_side_effects(operation, hazards);
    }
    operation->writes_elsewhere =
        known->targets.are_unknown || (facts.touches & GL_LIST_TOUCHES_COPIES);
    enum persistence answer = persistence_add(operation);
    if (answer == PERSISTENCE_TRY_COVERING) {
        operation->covering = covering_begin(facts.draw, known, frame_number);
        answer = persistence_add(operation);
    }
    if (hazards || answer != PERSISTENCE_TRANSIENT) {
        return SPARE_DRAW;
    }
    return known->is_whole ? SPARE_NOTHING : SPARE_BACKGROUND;
}

static enum sparing add(const struct pixel_flow_window *window, struct draw_facts facts,
                        unsigned experiment_mask) {
    enum sparing sparing = SPARE_DRAW;
    if (pixel_flow_is_on() && pixel_flow_enter_context()) {
        enum frame_part before = time_account_begin_notes(call_clock_is_on());
        sparing = classify_draw(window, facts);
        time_account_end_notes(before);
    }
    /* This one changes the textures themselves, and not just what the context has bound. */
    if ((experiment_mask & EXPERIMENT_BIT(EXPERIMENT_NO_FILTERING)) &&
        gl_hazards(GL_HAZARD_SHARED_DRAWING)) {
        sparing = SPARE_DRAW;
    }
    if (sparing == SPARE_DRAW) {
        spared_draws++;
    }
    return sparing;
}

enum sparing pixel_flow_add_draw(const struct pixel_flow_window *window, const struct gl_draw *draw,
                                 unsigned experiment_mask) {
    return add(window, (struct draw_facts){draw}, experiment_mask);
}

enum sparing pixel_flow_add_legacy_draw(const struct pixel_flow_window *window,
                                        const struct gl_legacy_draw *legacy_draw,
                                        unsigned experiment_mask) {
    return add(window, (struct draw_facts){NULL, legacy_draw->touches}, experiment_mask);
}

void pixel_flow_expose(enum gl_object_kind kind, GLuint name) {
    if (!gl_current || !name || name == USAGE_NONE) {
        return;
    }
    gl_object_memory_add(kind, name);
    gl_object_memory_mark(kind, name, GL_MARK_EXPOSED);
    if (pixel_flow_is_on()) {
        usage_note_target_change();
        persistence_add(&(struct pixel_operation){.sampled_count = 1,
                                                  .sampled = {parts_id_of_object(kind, name)},
                                                  .writes_elsewhere = true});
    }
}

void pixel_flow_delete(enum gl_object_kind kind, GLuint name) {
    bool is_image = kind == GL_OBJECT_TEXTURE || kind == GL_OBJECT_RENDERBUFFER;
    if (pixel_flow_is_on() && gl_current && is_image) {
        usage_note_target_change();
        persistence_forget_image(parts_id_of_object(kind, name));
    }
}
