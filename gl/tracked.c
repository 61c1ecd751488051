#include "gl/tracked.h"

#include "gl/context.h"
#include "gl/lists.h"

#include <stdlib.h>

struct gl_tracked *gl_tracked_lock(struct gl_object object, bool create) {
    if (!gl_current) {
        return NULL;
    }
    struct gl_share_group *group = gl_current->share_group;
    pthread_mutex_lock(&group->lock);
    uint64_t id = gl_object_id(object);
    struct gl_tracked *tracked =
        create ? id_map_get_or_add(&group->objects, id, sizeof *tracked, &(bool){0})
               : id_map_get(&group->objects, id);
    if (!tracked) {
        gl_tracked_unlock();
    }
    return tracked;
}

void gl_tracked_unlock(void) {
    pthread_mutex_unlock(&gl_current->share_group->lock);
}

void gl_track_release(void *entry) {
    struct gl_tracked *tracked = entry;
    ARRAY_FINISH(&tracked->texture.levels);
    free(tracked->shadow);
    for (size_t i = 0; i < COUNT_OF(tracked->sources); i++) {
        free(tracked->sources[i]);
    }
    free(tracked);
}

void gl_track_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    if (kind == GL_OBJECT_PROGRAM && gl_current) {
        gl_current->share_group->program_changes++;
    }
    for (GLsizei i = 0; i < count; i++) {
        struct gl_object object = {kind, names[i], GL_NONE};
        if (gl_tracked_lock(object, false)) {
            gl_track_release(
                id_map_remove(&gl_current->share_group->objects, gl_object_id(object)));
            gl_tracked_unlock();
        }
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
        gl_current->restarts_primitives = enabled;
    }
}
