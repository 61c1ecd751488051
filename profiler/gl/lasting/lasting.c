#include "profiler/gl/lasting/lasting.h"

#include "base/real_time.h"
#include "gl/app_features.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/track.h"
#include "profiler/experiments.h"
#include "profiler/gl/lasting/context.h"
#include "profiler/gl/lasting/covering.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/usage/usage.h"

#include <stdlib.h>
#include <string.h>

atomic_bool lasting_follows;

static atomic_uint frames_followed; /* up to the warm-up */
static atomic_uint frame_number;
static atomic_bool has_conditional_draws; /* else nobody need ask which queries are open */
static atomic_size_t spared_draws;

void lasting_switch(bool is_on) {
    if (atomic_exchange(&lasting_follows, is_on) != is_on) {
        redraws_forget_all();
        frames_followed = 0;
    }
}

bool lasting_is_warm(void) {
    return frames_followed > REDRAWS_WARM_UP;
}

size_t lasting_end_frame(const void *surface, bool is_first) {
    if (lasting_is_on()) {
        if (lasting_enter_context()) {
            covering_end();
        }
        frame_number++;
        redraws_end_frame(surface, is_first);
        frames_followed += !lasting_is_warm();
    }
    return atomic_exchange(&spared_draws, 0);
}

void lasting_forget_surface(const void *surface) {
    if (!lasting_is_on()) {
        return;
    }
    redraws_forget_presenter(surface);
    for (enum image_aspect aspect = 0; aspect <= ASPECT_STENCIL; aspect++) {
        redraws_forget_image(parts_id_of_window(surface, aspect));
    }
}

struct draw_facts {
    const struct gl_draw *draw; /* NULL for a shape */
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

static void add_target(struct transfer_of_pixels *transfer, const struct sized_part *target,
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
        transfer->read[transfer->read_count++] = part;
    }
    if (!is_unknown) {
        part.bits =
            aspect == ASPECT_STENCIL ? written_stencil_bits(target) : parts_written_bits(target);
    }
    if (part.bits) {
        transfer->written[transfer->written_count++] = part;
    }
}

/* Without a program, an extension's assembly one may be at work. */
static bool samplers_can_be_listed(void) {
    return !gl_hazards(GL_HAZARD_UNLINKED_PROGRAM) &&
           !(gl_hazards(GL_HAZARD_UNSAVED_STATE) && !gl_program_at(GL_FRAGMENT_STAGE));
}

static void add_reads(struct transfer_of_pixels *transfer, bool is_program_known) {
    parts_add_sampled(transfer, is_program_known);
    if (gl_app_uses(GL_APP_USES_IMAGES)) {
        GLuint programs[GL_DRAW_STAGES] = {0};
        bool has_one = is_program_known && gl_draw_programs(programs) == 1;
        parts_add_images(transfer, has_one ? programs[0] : 0);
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
static void add_side_effects(struct transfer_of_pixels *transfer, unsigned hazards) {
    size_t written_count = transfer->written_count;
    size_t read_count = transfer->read_count;
    bool needs_tests = (hazards & GL_HAZARD_SHADER_STORES) && may_test_before_storing();
    transfer->written_count = 0;
    transfer->read_count = needs_tests ? read_count : 0;
    transfer->writes_elsewhere = true;
    redraws_add(transfer);
    transfer->written_count = written_count;
    transfer->read_count = read_count;
    transfer->writes_elsewhere = false;
}

static uint64_t signature_of(const struct gl_draw *draw) {
    const GLuint facts[] = {gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE), draw->mode,
                            (GLuint)draw->count, gl_IsEnabled(GL_BLEND)};
    return id_hash(0, facts, sizeof facts) | 1;
}

static bool writes_whole_colors(const struct transfer_of_pixels *transfer,
                                const struct targets *targets) {
    size_t count = 0;
    for (; count < targets->count && targets->items[count].part.aspect == ASPECT_COLOR; count++) {
        const struct image_part *part = &transfer->written[count];
        if (count == transfer->written_count || part->aspect != ASPECT_COLOR || part->bits != ~0U ||
            memcmp(&part->area, &WHOLE_IMAGE, sizeof part->area) != 0) {
            return false;
        }
    }
    return true;
}

static void describe(struct known_targets *known, struct draw_facts facts) {
    const struct targets *targets = &known->targets;
    struct transfer_of_pixels *transfer = &known->transfer;
    transfer->written_count = 0;
    transfer->read_count = 0;
    struct image_area bounds = find_bounds(facts.touches);
    bool has_pixels = bounds.left < bounds.right && bounds.bottom < bounds.top &&
                      !(gl_has(GL_FEATURE_ES3) && gl_IsEnabled(GL_RASTERIZER_DISCARD));
    for (size_t i = 0; has_pixels && i < targets->count; i++) {
        add_target(transfer, &targets->items[i], bounds, facts.touches);
    }
    known->is_whole = writes_whole_colors(transfer, targets);
    transfer->signature = facts.draw && known->is_whole ? signature_of(facts.draw) : 0;
}

/* Only the first draw in a state can be the one that covers the target. */
static struct transfer_of_pixels *find_transfer(const struct lasting_window *window,
                                                struct draw_facts facts) {
    struct usage *usage = gl_current->usage;
    struct known_targets *known = &gl_current->lasting->known_targets;
    parts_of_targets(known, window);
    known->transfer.signature = 0;
    known->transfer.sampled_count = 0;
    known->transfer.covering = COVERING_UNTRIED;
    if (!known->has_transfer || known->revision != usage->revision || facts.touches) {
        describe(known, facts);
    }
    known->has_transfer = !facts.touches;
    known->revision = usage->revision;
    return &known->transfer;
}

static enum sparing judge(const struct lasting_window *window, struct draw_facts facts) {
    const struct known_targets *known = &gl_current->lasting->known_targets;
    struct transfer_of_pixels *transfer = find_transfer(window, facts);
    unsigned hazards = gl_hazards(GL_HAZARDS_OF_ALTERING);
    bool hides_program = facts.touches & GL_LIST_TOUCHES_PROGRAM;
    if (hides_program && gl_app_uses(GL_APP_USES_STORAGE)) {
        hazards |= GL_HAZARD_SHADER_STORES;
    }
    if (redraws_have_offscreen()) {
        add_reads(transfer, !hides_program && samplers_can_be_listed());
    }
    covering_follow(facts.draw, known, frame_number);
    transfer->is_conditional = gl_hazards(GL_HAZARD_CONDITIONAL_RENDER);
    if (transfer->is_conditional) {
        has_conditional_draws = true;
    }
    transfer->is_counted = has_conditional_draws && gl_hazards(GL_HAZARD_COUNTING_QUERY);
    if (hazards) {
        add_side_effects(transfer, hazards);
    }
    transfer->writes_elsewhere =
        known->targets.are_unknown || (facts.touches & GL_LIST_TOUCHES_COPIES);
    enum redraws_answer answer = redraws_add(transfer);
    if (answer == REDRAWS_TRY_COVERING) {
        transfer->covering = covering_begin(facts.draw, known, frame_number);
        answer = redraws_add(transfer);
    }
    if (hazards || answer != REDRAWS_TRANSIENT) {
        return SPARE_DRAW;
    }
    return known->is_whole ? SPARE_NOTHING : SPARE_BACKGROUND;
}

static enum sparing add(const struct lasting_window *window, struct draw_facts facts,
                        unsigned experiment_mask) {
    enum sparing sparing = SPARE_DRAW;
    if (lasting_is_on() && lasting_enter_context()) {
        int64_t began_ns = call_clock_is_on() ? real_time_ns() : 0;
        sparing = judge(window, facts);
        if (began_ns) {
            call_clock_leave_out(began_ns);
        }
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

enum sparing lasting_add_draw(const struct lasting_window *window, const struct gl_draw *draw,
                              unsigned experiment_mask) {
    return add(window, (struct draw_facts){draw}, experiment_mask);
}

enum sparing lasting_add_legacy_draw(const struct lasting_window *window,
                                     const struct gl_legacy_draw *shape, unsigned experiment_mask) {
    return add(window, (struct draw_facts){NULL, shape->touches}, experiment_mask);
}

void lasting_expose(enum gl_object_kind kind, GLuint name) {
    if (!gl_current || !name || name == USAGE_NONE) {
        return;
    }
    gl_object_memory_add(kind, name);
    gl_object_memory_mark(kind, name, GL_MARK_EXPOSED);
    if (lasting_is_on()) {
        usage_note_target_change();
        redraws_add(&(struct transfer_of_pixels){.sampled_count = 1,
                                                 .sampled = {parts_id_of_object(kind, name)},
                                                 .writes_elsewhere = true});
    }
}

void lasting_delete(enum gl_object_kind kind, GLuint name) {
    bool is_image = kind == GL_OBJECT_TEXTURE || kind == GL_OBJECT_RENDERBUFFER;
    if (lasting_is_on() && gl_current && is_image) {
        usage_note_target_change();
        redraws_forget_image(parts_id_of_object(kind, name));
    }
}
