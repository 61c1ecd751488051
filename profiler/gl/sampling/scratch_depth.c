#include "profiler/gl/sampling/scratch_depth.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"

GLenum scratch_depth_format(void) {
    if (!gl_has(GL_FEATURE_ES3) || gl_current->reads_another_surface ||
        gl_hazards(GL_HAZARDS_OF_CALLS)) {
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

static bool is_far_at_one(void) {
    GLint function = gl_get_integer(GL_DEPTH_FUNC);
    GLfloat clear = 1;
    gl_GetFloatv(GL_DEPTH_CLEAR_VALUE, &clear);
    return function == GL_EQUAL ? clear > 0 : function == GL_LESS || function == GL_LEQUAL;
}

/*
 * The draw has written its own depth by now, and must pass against that. A window's rows run the
 * other way, so its depths round differently, and half of them would fail an exact test.
 */
static void pass_own_depth(void) {
    GLint function = gl_get_integer(GL_DEPTH_FUNC);
    if (function == GL_NEVER || function == GL_ALWAYS || function == GL_NOTEQUAL) {
        return;
    }
    const GLfloat slopes = 1.0F / 16;
    const GLfloat steps = 4;
    GLfloat nearer = is_far_at_one() ? -1 : 1;
    GLfloat app_slopes = 0;
    GLfloat app_steps = 0;
    if (gl_IsEnabled(GL_POLYGON_OFFSET_FILL)) {
        gl_GetFloatv(GL_POLYGON_OFFSET_FACTOR, &app_slopes);
        gl_GetFloatv(GL_POLYGON_OFFSET_UNITS, &app_steps);
    }
    gl_DepthFunc(nearer < 0 ? GL_LEQUAL : GL_GEQUAL);
    gl_Enable(GL_POLYGON_OFFSET_FILL);
    gl_PolygonOffset(app_slopes + nearer * slopes, app_steps + nearer * steps);
}

struct scratch_depth scratch_depth_attach(GLuint app_framebuffer, GLenum format,
                                          const struct scratch *target) {
    if (!format) {
        return (struct scratch_depth){0};
    }
    struct scratch_depth depth = {gl_own_create(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER)};
    if (state_capture(&state_of_context, STATE_DEPTH_TEST, 0, &depth.app_state) &&
        define(depth.image, format, &target->level)) {
        attach(depth.image.name);
        if (!gl_IsEnabled(GL_DEPTH_TEST)) {
            return depth;
        }
        if (copy_from(app_framebuffer, &target->level)) {
            pass_own_depth();
            return depth;
        }
    }
    log_debug(LOG_DRIVER, "it would not copy depth of format %#x, so a probe tests none", format);
    scratch_depth_detach(&depth);
    gl_guard_failed();
    return (struct scratch_depth){0};
}

void scratch_depth_detach(struct scratch_depth *depth) {
    state_restore(&depth->app_state);
    ARRAY_FINISH(&depth->app_state);
    if (depth->image.name) {
        attach(0);
        gl_own_delete(depth->image);
    }
}
