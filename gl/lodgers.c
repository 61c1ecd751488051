#include "gl/lodgers.h"

bool gl_lodgers_lock(void) {
    struct gl_lodging *lodging = &gl_current->share_group->lodging;
    pthread_mutex_lock(&lodging->lock);
    bool is_welcome = !lodging->is_closed;
    if (!is_welcome) {
        gl_lodgers_unlock();
    }
    return is_welcome;
}

void gl_lodgers_unlock(void) {
    pthread_mutex_unlock(&gl_current->share_group->lodging.lock);
}

static void remove_lodger(enum gl_lodger_kind kind, bool is_for_good) {
    struct gl_lodging *lodging = &gl_current->share_group->lodging;
    pthread_mutex_lock(&lodging->lock);
    GLuint name = atomic_exchange(gl_lodger(kind), 0);
    if (name && kind == GL_LODGER_TEXTURE) {
        gl_DeleteTextures(1, &name);
    } else if (name && kind == GL_LODGER_PROGRAM) {
        gl_DeleteProgram(name);
    } else if (name) {
        gl_DeleteVertexArrays(1, &name);
    }
    lodging->is_closed |= is_for_good;
    pthread_mutex_unlock(&lodging->lock);
}

void gl_lodger_evict(enum gl_lodger_kind kind) {
    remove_lodger(kind, true);
}

void gl_lodgers_release(void) {
    /* The vertex array marks the context that draws with them. */
    if (!gl_current || !*gl_lodger(GL_LODGER_VERTEX_ARRAY) || gl_current->legacy_draw.is_open) {
        return;
    }
    for (enum gl_lodger_kind kind = 0; kind <= GL_LODGER_VERTEX_ARRAY; kind++) {
        remove_lodger(kind, false);
    }
}
