#include "profiler/gl/scratch_draw.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/own_objects.h"
#include "gl/tiny_textures.h"

#include <assert.h>

enum {
    MAX_SIDE = 4096
};

static struct scratch_image create_scratch(void) {
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    struct gl_level level = {GL_RENDERBUFFER, .depth = 1, .internal_format = GL_RGBA8};
    level.width = (GLsizei)CLAMP((int64_t)viewport[0] + viewport[2], 1, MAX_SIDE);
    level.height = (GLsizei)CLAMP((int64_t)viewport[1] + viewport[3], 1, MAX_SIDE);
    struct attachment image = {gl_own_create(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER)};
    struct gl_object app_image = gl_object_bind(image.object);
    gl_RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, level.width, level.height);
    gl_object_bind(app_image);
    return (struct scratch_image){image, level};
}

/* The framebuffer is gone before the app's next call, so its name cannot clash with the app's. */
static bool work_in(const struct scratch_image *scratch, scratch_work *work, void *data) {
    struct gl_object target = gl_own_create(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    struct gl_object app_target = gl_object_bind(target);
    GLenum binding = gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    bool is_ready = target.name && gl_bound_name(target.kind, binding) == target.name;
    if (is_ready) {
        attachment_write(binding, GL_COLOR_ATTACHMENT0, &scratch->image);
        is_ready = gl_CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
    }
    if (is_ready) {
        work(data, scratch);
    }
    gl_object_bind(app_target);
    gl_own_delete(target);
    return is_ready;
}

const char *scratch_draw(unsigned hazards, const struct scratch_image *given, scratch_work *work,
                         void *data) {
    const char *reason = gl_hazard_reason(gl_hazards(hazards));
    if (reason) {
        return reason;
    }
    struct gl_guard guard = gl_guard_begin();
    struct scratch_image scratch = given ? *given : create_scratch();
    bool is_done = work_in(&scratch, work, data);
    if (!given) {
        gl_own_delete(scratch.image.object);
        gl_tiny_textures_release();
    }
    if (!is_done || gl_guard_failed()) {
        reason = "the driver would not draw to a scratch target";
    }
    gl_guard_end(guard);
    return reason;
}

/* Restoring the pack state may name a parameter that the driver lacks, so errors are dropped. */
void scratch_read(const struct scratch_image *scratch, struct pixels *pixels) {
    assert(gl_guard_is_active());
    pixels_read(pixels, &scratch->image, &scratch->level, &(struct error){0});
    gl_guard_failed();
}

int64_t scratch_count_differing(struct pixels *one, struct pixels *other) {
    int64_t count = one->data && other->data ? (int64_t)pixels_count_differing(one, other) : -1;
    pixels_finish(one);
    pixels_finish(other);
    return count;
}
