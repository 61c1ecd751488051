#include "profiler/gl/scratch_draw.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/object_memory.h"
#include "gl/tiny_textures.h"

enum {
    MAX_SIDE = 4096
};

/* RGBA8 for no format. */
static struct scratch create_for_viewport(const struct gl_format *format) {
    GLint viewport[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    GLsizei width = (GLsizei)CLAMP((int64_t)viewport[0] + viewport[2], 1, MAX_SIDE);
    GLsizei height = (GLsizei)CLAMP((int64_t)viewport[1] + viewport[3], 1, MAX_SIDE);
    return format ? scratch_create_as(format, width, height)
                  : scratch_create(GL_RENDERBUFFER, width, height);
}

/* At 8 bits a window stores blue first, and a software renderer's fast paths need that order. */
static const struct gl_format *find_window_format(void) {
    static const struct gl_format blue_first = {GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE};
    GLint bits = attachment_bits(GL_RED_BITS);
    if (bits == 8 && gl_has(GL_FEATURE_BGRA)) {
        return gl_has(GL_FEATURE_DESKTOP) ? &blue_first : gl_format_find(GL_BGRA);
    }
    GLenum sized = bits == 5 ? GL_RGB565 : bits == 10 ? GL_RGB10_A2 : bits == 16 ? GL_RGBA16F : 0;
    return gl_has(GL_FEATURE_ES3) ? gl_format_find(sized) : NULL;
}

/* NULL where RGBA8 has to do. */
static const struct gl_format *find_apps_format(void) {
    if (!gl_can_bind_again(GL_OBJECT_TEXTURE, GL_TEXTURE_2D)) {
        return NULL;
    }
    if (!gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER)) {
        return find_window_format();
    }
    if (!gl_has(GL_FEATURE_ES3)) {
        return NULL;
    }
    struct gl_object image = attachment_read(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0).object;
    return gl_format_find(gl_object_memory_find(image.kind, image.name).image.internal_format);
}

/* False if the driver cannot draw to that format. */
static bool run_in_new(const struct gl_format *format, scratch_work *work, void *data) {
    struct scratch scratch = create_for_viewport(format);
    bool is_done = scratch_run_bound(&scratch, work, data);
    scratch_delete(&scratch);
    gl_tiny_textures_release();
    return is_done;
}

static const char *end_guard(struct gl_guard guard, bool is_done) {
    const char *reason = !is_done            ? "the driver would not draw to a scratch target"
                         : gl_guard_failed() ? SCRATCH_DRAW_FAILED
                                             : NULL;
    gl_guard_end(guard);
    return reason;
}

const char *scratch_draw(unsigned hazards, const struct scratch *given, scratch_work *work,
                         void *data) {
    const char *reason = gl_hazard_reason(gl_hazards(hazards));
    if (reason) {
        return reason;
    }
    struct gl_guard guard = gl_guard_begin();
    return end_guard(guard,
                     given ? scratch_run_bound(given, work, data) : run_in_new(NULL, work, data));
}

const char *scratch_draw_like_app(unsigned hazards, scratch_work *work, void *data) {
    const char *reason = gl_hazard_reason(gl_hazards(hazards));
    if (reason) {
        return reason;
    }
    struct gl_guard guard = gl_guard_begin();
    const struct gl_format *format = find_apps_format();
    bool is_done = format && run_in_new(format, work, data);
    return end_guard(guard, is_done || run_in_new(NULL, work, data));
}

int64_t scratch_count_differing(struct pixels *one, struct pixels *other) {
    int64_t count = one->data && other->data ? (int64_t)pixels_count_differing(one, other) : -1;
    pixels_finish(one);
    pixels_finish(other);
    return count;
}
