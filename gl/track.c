#include "gl/track.h"

#include "gl/context.h"
#include "gl/lists.h"
#include "gl/object_record.h"
#include "gl/restart.h"

void gl_track_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    if (kind == GL_OBJECT_PROGRAM && gl_current) {
        gl_current->share_group->program_changes++;
    }
    for (GLsizei i = 0; i < count; i++) {
        gl_record_drop(kind, names[i], GL_RECORD_TRACKED);
    }
}

void gl_track_capability(GLenum capability, bool enabled) {
    if (!gl_current) {
        return;
    }
    if (capability == GL_SCISSOR_TEST) {
        gl_list_touch(GL_LIST_TOUCHES_SCISSOR);
    } else if (capability == GL_DEPTH_TEST && enabled) {
        gl_list_touch(GL_LIST_TOUCHES_DEPTH);
    } else if (capability == GL_STENCIL_TEST && enabled) {
        gl_list_touch(GL_LIST_TOUCHES_STENCIL);
    } else if (capability == GL_BLEND || capability == GL_FRAMEBUFFER_SRGB) {
        gl_list_touch(GL_LIST_TOUCHES_BLENDING);
    } else if (capability == GL_PRIMITIVE_RESTART_FIXED_INDEX ||
               capability == GL_PRIMITIVE_RESTART) {
        gl_restart_enable(capability, enabled);
    }
}
