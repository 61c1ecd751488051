#include "gl/rebinding.h"

#include "base/slow_path.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/object.h"

void gl_rebinding_set_due(struct gl_context *context, bool is_due) {
    slow_path_change(atomic_exchange(&context->must_rebind, is_due), is_due);
}

/* A driver may pass over a bind of what is bound, so these unbind first. */
static void rebind_textures(void) {
    GLint active = gl_get_integer(GL_ACTIVE_TEXTURE);
    for (GLint unit = gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit-- > 0;) {
        gl_ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; gl_binding_points[i].kind == GL_OBJECT_TEXTURE; i++) {
            GLuint name = gl_bound_name(GL_OBJECT_TEXTURE, gl_binding_points[i].target);
            if (name && gl_IsTexture(name)) {
                gl_BindTexture(gl_binding_points[i].target, 0);
                gl_BindTexture(gl_binding_points[i].target, name);
            }
        }
    }
    gl_ActiveTexture((GLenum)active);
}

static void rebind_framebuffer(GLenum target) {
    gl_object_bind(gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, 0, target}));
}

void gl_rebinding_run_if_due(void) {
    if (!gl_current || !gl_current->must_rebind ||
        gl_hazards(GL_HAZARDS_OF_ANY_CALL | GL_HAZARD_PIXEL_LOCAL_STORAGE)) {
        return;
    }
    gl_rebinding_set_due(gl_current, false);
    struct gl_guard guard = gl_guard_begin();
    rebind_textures();
    rebind_framebuffer(GL_DRAW_FRAMEBUFFER);
    rebind_framebuffer(GL_READ_FRAMEBUFFER);
    gl_guard_end(guard);
}
