#include "profiler/buckets.h"

#include "frame_debugger/inspect/describe.h"
#include "frame_debugger/replay.h"

struct sorting {
    struct profile *profile;
    struct id_map first_draws; /* by the hash of their state */
    state_set raster_state;
    bool failed;
};

static uint64_t hash_state(struct sorting *sorting, const struct frame_event *event) {
    uint64_t identity[] = {event->target, gl_program_for_stage(GL_VERTEX_SHADER),
                           gl_program_for_stage(GL_FRAGMENT_SHADER)};
    uint64_t hash = id_hash(0, identity, sizeof identity);
    struct gl_sampled sampled[GL_MOST_SAMPLED];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        hash = id_hash(hash, &sampled[i].texture.name, sizeof sampled[i].texture.name);
    }
    sorting->raster_state.count = 0;
    sorting->failed |= !state_capture(&state_of_context, STATE_BUCKET, 0, &sorting->raster_state);
    ARRAY_FOR_EACH (item, &sorting->raster_state) {
        hash = id_hash(hash, item->v, sizeof item->v);
    }
    return hash;
}

static void describe_bucket(struct profile_bucket *bucket, const struct frame_target *target) {
    describe_program(GL_FRAGMENT_SHADER, bucket->program, sizeof bucket->program);
    text_format(bucket->target, sizeof bucket->target, "%s", target->name);
    describe_raster_state(bucket->raster, sizeof bucket->raster);
    struct gl_sampled sampled[GL_MOST_SAMPLED];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        char name[FRAME_NAME_SIZE];
        gl_object_describe(sampled[i].texture, name, sizeof name);
        text_format_more(bucket->textures, sizeof bucket->textures, "%s%s", i ? ", " : "", name);
    }
}

static void sort_draw(void *data, const struct frame *frame, const struct frame_event *event) {
    struct sorting *sorting = data;
    if (!event->draw_number) {
        return;
    }
    struct profile *profile = sorting->profile;
    struct profile_draw *draw = &profile->draws[event->draw_number - 1];
    text_format(draw->group, sizeof draw->group, "%s", event->group);
    draw->triangles = event->triangles;
    uint64_t hash = hash_state(sorting, event);
    const struct profile_draw *first = id_map_get(&sorting->first_draws, hash);
    if (first) {
        draw->bucket = first->bucket;
        return;
    }
    struct profile_bucket *bucket = ARRAY_PUSH(&profile->buckets);
    if (!bucket || !id_map_put(&sorting->first_draws, hash, draw)) {
        sorting->failed = true;
        return;
    }
    bucket->id = profile->buckets.count;
    draw->bucket = bucket->id;
    describe_bucket(bucket, &frame->summary.targets.items[event->target]);
}

bool buckets_assign(struct profile *profile, const struct frame *frame) {
    struct sorting sorting = {profile};
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){sort_draw, &sorting});
    id_map_finish(&sorting.first_draws, NULL);
    ARRAY_FINISH(&sorting.raster_state);
    return !sorting.failed;
}
