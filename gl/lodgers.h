/*
 * The objects that the composite keeps among the app's. An app may use a name that it never made,
 * or has deleted. If that is a lodger's, the lodger goes first, and none comes back to the share
 * group.
 */
#pragma once

#include "gl/context.h"

/* Holds the share group's lodgers in place. False, with nothing held, once one has had to go. */
bool gl_lodgers_lock(void);
void gl_lodgers_unlock(void);

/* Where the current context has its name, or 0. */
static inline _Atomic GLuint *gl_lodger(enum gl_lodger_kind kind) {
    return kind == GL_LODGER_VERTEX_ARRAY ? &gl_current->lodging_vertex_array
                                          : &gl_current->share_group->lodging.names[kind];
}

void gl_lodger_evict(enum gl_lodger_kind kind);

/* Before the app uses these names. */
static inline void gl_lodgers_yield(enum gl_lodger_kind kind, GLsizei count, const GLuint *names) {
    GLuint held = gl_current ? atomic_load_explicit(gl_lodger(kind), memory_order_relaxed) : 0;
    for (GLsizei i = 0; held && names && i < count; i++) {
        if (names[i] == held) {
            gl_lodger_evict(kind);
        }
    }
}

/* Deletes them all. */
void gl_lodgers_release(void);
