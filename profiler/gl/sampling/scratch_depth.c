#include "profiler/gl/sampling/scratch_depth.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"

GLenum scratch_depth_format(void) {
    if (!gl_has(GL_FEATURE_ES3) || gl_current->reads_another_surface ||
        gl_hazards(GL_HAZARDS_OF_CALLS) || !gl_IsEnabled(GL_DEPTH_TEST)) {
        return 0;
    }
    struct gl_guard guard = gl_guard_begin();
    GLenum format = attachment_depth_format();
    gl_guard_end(guard);
    return format == GL_STENCIL_INDEX8 ? 0 : format;
}

static void attach(GLuint renderbuffer) {
    gl_FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                               renderbuffer);
}

static bool define(struct gl_object image, GLenum format, const struct gl_level *size) {
    struct gl_object app_image = gl_object_bind(image);
    /* After a failed bind, the app's own image would be defined. */
    bool is_bound = image.name && !gl_guard_failed();
    if (is_bound) {
        gl_RenderbufferStorage(GL_RENDERBUFFER, format, size->width, size->height);
    }
    gl_object_bind(app_image);
    return is_bound && !gl_guard_failed();
}

static bool copy_from(GLuint app_framebuffer, const struct gl_level *size) {
    struct gl_object app_read = gl_object_bind(
        (struct gl_object){GL_OBJECT_FRAMEBUFFER, app_framebuffer, GL_READ_FRAMEBUFFER});
    gl_BlitFramebuffer(0, 0, size->width, size->height, 0, 0, size->width, size->height,
                       GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    gl_object_bind(app_read);
    return !gl_guard_failed();
}

/* The draw has written its own depth by now, which a strict test would fail against. */
struct scratch_depth scratch_depth_attach(GLuint app_framebuffer, GLenum format,
                                          const struct scratch *target) {
    if (!format) {
        return (struct scratch_depth){0};
    }
    struct scratch_depth depth = {gl_own_create(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER),
                                  (GLenum)gl_get_integer(GL_DEPTH_FUNC)};
    if (define(depth.image, format, &target->level)) {
        attach(depth.image.name);
        if (copy_from(app_framebuffer, &target->level)) {
            gl_DepthFunc(depth.app_function == GL_LESS      ? GL_LEQUAL
                         : depth.app_function == GL_GREATER ? GL_GEQUAL
                                                            : depth.app_function);
            return depth;
        }
    }
    log_debug(LOG_DRIVER, "it would not copy depth of format %#x, so a probe tests none", format);
    scratch_depth_detach(&depth);
    gl_guard_failed();
    return (struct scratch_depth){0};
}

void scratch_depth_detach(const struct scratch_depth *depth) {
    if (depth->image.name) {
        gl_DepthFunc(depth->app_function);
        attach(0);
        gl_own_delete(depth->image);
    }
}
