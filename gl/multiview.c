#include "gl/multiview.h"

#include "gl/app_features.h"
#include "gl/context.h"
#include "gl/object_record.h"

static GLint attachment_integer(GLenum binding, GLenum point, GLenum query) {
    GLint value = 0;
    gl_GetFramebufferAttachmentParameteriv(binding, point, query, &value);
    return value;
}

/* The attachments of a complete framebuffer are all of one kind, so the last one tells. */
static bool has_views(GLuint framebuffer) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_FRAMEBUFFER, framebuffer}, false);
    if (!tracked) {
        return false;
    }
    bool answer = tracked->has_views;
    gl_record_unlock();
    return answer;
}

GLint gl_attached_views(GLenum binding, GLenum point) {
    if (!gl_has(GL_FEATURE_MULTIVIEW) ||
        attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_TEXTURE) {
        return 0;
    }
    bool may_be_views = !gl_current->quirks.counts_layers_as_views ||
                        (has_views(gl_bound_name(GL_OBJECT_FRAMEBUFFER, binding)) &&
                         attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED));
    return may_be_views
               ? attachment_integer(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
               : 0;
}

static bool is_worth_noting(GLuint texture) {
    return texture && gl_app_uses(GL_APP_USES_MULTIVIEW) && gl_current &&
           gl_current->quirks.counts_layers_as_views;
}

void gl_multiview_note_named_attach(GLuint framebuffer, GLuint texture, bool is_views) {
    struct gl_object object = {GL_OBJECT_FRAMEBUFFER, framebuffer};
    struct gl_tracked *tracked =
        is_worth_noting(texture) ? gl_tracked_lock(object, is_views) : NULL;
    if (tracked) {
        tracked->has_views = is_views;
        gl_record_unlock();
    }
}

void gl_multiview_note_attach(GLenum binding, GLuint texture, bool is_views) {
    if (is_worth_noting(texture)) {
        gl_multiview_note_named_attach(gl_bound_name(GL_OBJECT_FRAMEBUFFER, binding), texture,
                                       is_views);
    }
}
