#include "profiler/gl/sampling/scratch_depth.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"

struct app_depth scratch_depth_look(void) {
    struct app_depth app = {gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER)};
    if (gl_hazards(GL_HAZARDS_OF_CALLS)) {
        return app;
    }
    struct gl_guard guard = gl_guard_begin();
    app.has_depth = attachment_bits(GL_DEPTH_BITS) > 0;
    if (app.has_depth && gl_has(GL_FEATURE_ES3) && !gl_current->reads_another_surface) {
        app.format = attachment_depth_format();
    }
    gl_guard_end(guard);
    return app;
}

static void attach(GLuint renderbuffer) {
    GLenum binding = gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    gl_FramebufferRenderbuffer(binding, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, renderbuffer);
}

static bool define_and_attach(struct gl_object image, GLenum format, const struct gl_level *size) {
    struct gl_object app_image = gl_object_bind(image);
    /* After a failed bind, the app's own image would be defined. */
    bool is_bound = image.name && !gl_guard_failed();
    if (is_bound) {
        gl_RenderbufferStorage(GL_RENDERBUFFER, format, size->width, size->height);
    }
    gl_object_bind(app_image);
    bool is_defined = is_bound && !gl_guard_failed();
    attach(is_defined ? image.name : 0);
    return is_defined;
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

static bool attach_copy(struct gl_object image, struct app_depth app, const struct gl_level *size) {
    if (!app.format) {
        return false;
    }
    if (define_and_attach(image, app.format, size) &&
        (!gl_IsEnabled(GL_DEPTH_TEST) || copy_from(app.framebuffer, size))) {
        return true;
    }
    log_debug(LOG_DRIVER, "it would not copy depth of format %#x, so a probe has none to hide it",
              app.format);
    return false;
}

static void attach_blank(struct gl_object image, const struct gl_level *size) {
    if (define_and_attach(image, GL_DEPTH_COMPONENT16, size)) {
        GLint writes = gl_get_integer(GL_DEPTH_WRITEMASK);
        gl_DepthMask(true);
        gl_Clear(GL_DEPTH_BUFFER_BIT);
        gl_DepthMask(writes);
    }
}

struct scratch_depth scratch_depth_attach(struct app_depth app, const struct scratch *target) {
    struct scratch_depth depth = {0};
    if (!app.has_depth ||
        !state_capture(&state_of_context, STATE_DEPTH_TEST, 0, &depth.app_state)) {
        return depth;
    }
    depth.image = gl_own_create(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER);
    if (!attach_copy(depth.image, app, &target->level)) {
        attach_blank(depth.image, &target->level);
    }
    pass_own_depth();
    gl_guard_failed();
    return depth;
}

void scratch_depth_detach(struct scratch_depth *depth) {
    state_put_back(&depth->app_state);
    if (depth->image.name) {
        attach(0);
        gl_own_delete(depth->image);
    }
}
