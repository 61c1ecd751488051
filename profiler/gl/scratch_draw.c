#include "profiler/gl/scratch_draw.h"

#include "base/number.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/tiny_textures.h"

enum {
    MAX_SIDE = 4096
};

static struct scratch create_for_viewport(void) {
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    GLsizei width = (GLsizei)CLAMP((int64_t)viewport[0] + viewport[2], 1, MAX_SIDE);
    GLsizei height = (GLsizei)CLAMP((int64_t)viewport[1] + viewport[3], 1, MAX_SIDE);
    return scratch_create(GL_RENDERBUFFER, width, height);
}

const char *scratch_draw(unsigned hazards, const struct scratch *given, scratch_work *work,
                         void *data) {
    const char *reason = gl_hazard_reason(gl_hazards(hazards));
    if (reason) {
        return reason;
    }
    struct gl_guard guard = gl_guard_begin();
    struct scratch scratch = given ? *given : create_for_viewport();
    bool is_done = scratch_run_bound(&scratch, work, data);
    if (!given) {
        scratch_delete(&scratch);
        gl_tiny_textures_release();
    }
    if (!is_done) {
        reason = "the driver would not draw to a scratch target";
    } else if (gl_guard_failed()) {
        reason = SCRATCH_DRAW_FAILED;
    }
    gl_guard_end(guard);
    return reason;
}

int64_t scratch_count_differing(struct pixels *one, struct pixels *other) {
    int64_t count = one->data && other->data ? (int64_t)pixels_count_differing(one, other) : -1;
    pixels_finish(one);
    pixels_finish(other);
    return count;
}
