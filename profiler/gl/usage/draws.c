/* Counting what the app's draws submit. */
#include "gl/restart.h"
#include "profiler/gl/usage/usage.h"

static void add_size(enum tally_index index, enum tally_index if_unknown, int64_t amount) {
    if (amount != 0) {
        tally_add(amount < 0 ? if_unknown : index, amount < 0 ? 1 : (uint64_t)amount);
    }
}

void usage_add_draw(enum gl_id call, struct gl_draw_size size) {
    int64_t triangles = size.primitives.triangles;
    tally_add(TALLY_DRAWS, 1);
    if (triangles >= 0) {
        tally_add(tally_batch_bin((uint64_t)triangles), 1);
    }
    add_size(TALLY_TRIANGLES, TALLY_UNSIZED_DRAWS, triangles);
    add_size(TALLY_VERTICES, TALLY_UNKNOWN_VERTICES, size.vertices);
    add_size(TALLY_INSTANCES, TALLY_UNKNOWN_INSTANCES, size.instances);
    add_size(TALLY_POINTS, TALLY_UNKNOWN_POINTS, size.primitives.points);
    add_size(TALLY_LINES, TALLY_UNKNOWN_LINES, size.primitives.lines);
    if (usage_is_small_batch(size.vertices, triangles)) {
        usage_find(FINDING_SMALL_BATCH, call, NULL, 0);
    }
    struct usage *usage = usage_current();
    if (usage) {
        usage->draws++;
    }
}

struct gl_draw_size usage_measure_draw(const struct gl_draw *draw) {
    bool may_be_cut = !draw->is_indirect && gl_restart_index(draw->type) >= 0;
    return may_be_cut ? gl_restart_measure(draw, usage_element_buffer(), NULL)
                      : gl_draw_measure(draw);
}

/* Only glBegin to glEnd tells its vertices. */
void usage_add_legacy_draw(const struct gl_legacy_draw *legacy_draw) {
    struct gl_draw_size size = {-1, 1, {-1, -1}};
    if (!legacy_draw->starts && legacy_draw->triangles != GL_TRIANGLES_UNKNOWN) {
        usage_find(FINDING_CLIENT_ARRAYS, GL_ID_Begin, NULL, 0);
        size = gl_draw_measure(&(struct gl_draw){.mode = legacy_draw->mode,
                                                 .count = legacy_draw->vertices,
                                                 .instancecount = 1,
                                                 .drawcount = 1});
    }
    size.primitives.triangles = legacy_draw->triangles;
    usage_add_draw(GL_ID_Begin, size);
}
