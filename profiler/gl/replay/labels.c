#include "profiler/gl/replay/labels.h"

#include "base/number.h"
#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/inspect/describe.h"
#include "gl/state/state.h"
#include "profiler/gl/experiments/override.h"

#include <assert.h>
#include <string.h>

struct labelling {
    struct profile *profile;
    const struct frame_summary *summary;
    const struct frame_event *event;
    size_t draws_before;
    struct id_map labels; /* by the hash of their kind and state */
    state_set raster_state;
    bool has_failed;
};

static uint64_t hash_program(struct labelling *labelling) {
    (void)labelling;
    return id_hash(gl_programs_id(), &gl_current->share_group, sizeof(void *));
}

static void name_program(const struct labelling *labelling, struct profile_label *label) {
    (void)labelling;
    describe_program(GL_FRAGMENT_SHADER, label->name, sizeof label->name);
    struct program_description programs;
    describe_programs(&programs);
    const char *source = programs.sources.of_stage[GL_FRAGMENT_STAGE];
    label->may_discard =
        source ? strstr(source, "discard") || strstr(source, "gl_FragDepth")
               : gl_sources_missing(GL_FRAGMENT_STAGE, GL_DRAW_STAGES) != VARIANT_NOT_REFUSED;
    describe_programs_finish(&programs);
}

static uint64_t hash_textures(struct labelling *labelling) {
    (void)labelling;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = id_hash(hash, &sampled[i].texture.name, sizeof sampled[i].texture.name);
    }
    return hash;
}

static void name_textures(const struct labelling *labelling, struct profile_label *label) {
    (void)labelling;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        char name[FRAME_NAME_SIZE];
        gl_object_describe(sampled[i].texture, name, sizeof name);
        text_format_more(label->name, sizeof label->name, "%s%s", i ? ", " : "", name);
    }
}

static uint64_t hash_raster(struct labelling *labelling) {
    labelling->raster_state.count = 0;
    labelling->has_failed |=
        !state_capture(&state_of_context, STATE_BUCKET, 0, &labelling->raster_state);
    uint64_t hash = 0;
    ARRAY_FOR_EACH (item, &labelling->raster_state) {
        hash = id_hash(hash, item->v, strlen(item->row->types) * sizeof *item->v);
    }
    return hash;
}

static void name_raster(const struct labelling *labelling, struct profile_label *label) {
    (void)labelling;
    describe_raster_state(label->name, sizeof label->name);
}

static uint64_t hash_target(struct labelling *labelling) {
    return id_hash(0, &labelling->event->target, sizeof labelling->event->target);
}

static void name_target(const struct labelling *labelling, struct profile_label *label) {
    const struct frame_target *target =
        &labelling->summary->targets.items[labelling->event->target];
    text_format(label->name, sizeof label->name, "%s", target->name);
    label->is_cleared = target->is_cleared;
    label->area = (double)target->width * target->height;
}

static uint64_t hash_group(struct labelling *labelling) {
    return id_hash(0, labelling->event->groups, strlen(labelling->event->groups));
}

static void name_group(const struct labelling *labelling, struct profile_label *label) {
    text_format(label->name, sizeof label->name, "%s", labelling->event->groups);
    text_format(label->innermost, sizeof label->innermost, "%s", labelling->event->group);
}

static const struct {
    uint64_t (*hash)(struct labelling *labelling);
    void (*name)(const struct labelling *labelling, struct profile_label *label);
} kinds[LABEL_KIND_COUNT] = {
    [LABEL_PROGRAM] = {hash_program, name_program},
    [LABEL_TEXTURES] = {hash_textures, name_textures},
    [LABEL_RASTER] = {hash_raster, name_raster},
    [LABEL_TARGET] = {hash_target, name_target},
    [LABEL_GROUP] = {hash_group, name_group},
};

static struct profile_label *find_label(struct labelling *labelling, enum label_kind kind) {
    uint64_t key = id_hash(kinds[kind].hash(labelling), &kind, sizeof kind);
    struct profile_label *label = id_map_get(&labelling->labels, key);
    if (!label && (label = profile_add_label(labelling->profile, kind))) {
        kinds[kind].name(labelling, label);
        labelling->has_failed |= !id_map_put(&labelling->labels, key, label);
    }
    labelling->has_failed |= !label;
    return label;
}

static void describe_draw(struct profile_event *draw, const struct frame_event *event) {
    const struct profile_label *program = draw->labels[LABEL_PROGRAM];
    draw->triangles = event->triangles;
    draw->cost = (struct profile_cost){.pixels = UNKNOWN, .draw_count = 1};
    draw->may_discard = (program && program->may_discard) ||
                        gl_IsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE) ||
                        state_is_enabled(GL_ALPHA_TEST);
}

static bool is_resolve(const struct frame *frame, const struct frame_event *event) {
    const struct frame_call *call = &frame->calls.items[event->call_index];
    const char *name = call_name(call);
    if (!name || !text_starts_with(name, "glBlit")) {
        return false;
    }
    double source = gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    if (call->command == GL_ID_BlitNamedFramebuffer) {
        call_numbers(call, &source, 1);
    }
    struct gl_object previous = gl_object_bind(
        (struct gl_object){GL_OBJECT_FRAMEBUFFER, (GLuint)source, GL_DRAW_FRAMEBUFFER});
    bool has_samples = gl_get_integer(GL_SAMPLES) > 0;
    gl_object_bind(previous);
    return has_samples;
}

static void label_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct labelling *labelling = data;
    struct profile *profile = labelling->profile;
    struct profile_event *entry =
        event->draw ? &profile->draws[event->draw_number - 1] : ARRAY_PUSH(&profile->others);
    if (!entry) {
        labelling->has_failed = true;
        return;
    }
    labelling->event = event;
    entry->kind = event->kind;
    entry->is_resolve = event->kind == FRAME_EVENT_BLIT && is_resolve(frame, event);
    entry->has_label = event->label[0];
    entry->call = event->call;
    entry->alone_ms = UNKNOWN;
    entry->draws_before = labelling->draws_before;
    for (enum label_kind kind = event->draw ? 0 : LABEL_TARGET; kind < LABEL_KIND_COUNT; kind++) {
        /* A dispatch has no target, whatever is bound. */
        if (kinds[kind].hash && (kind != LABEL_TARGET || event->kind != FRAME_EVENT_DISPATCH)) {
            entry->labels[kind] = find_label(labelling, kind);
        }
    }
    if (event->draw) {
        labelling->draws_before++;
        describe_draw(entry, event);
        /* The draw is skipped, but a display list must still set its state. */
        override_replay(EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS), frame, event);
    }
}

bool labels_assign(struct profile *profile, const struct frame *frame) {
    assert(gl_guard_is_active());
    struct labelling labelling = {profile, &frame->base.summary};
    replay_rewind_for_timing(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){label_event, &labelling});
    id_map_finish(&labelling.labels, NULL);
    ARRAY_FINISH(&labelling.raster_state);
    return !labelling.has_failed;
}
