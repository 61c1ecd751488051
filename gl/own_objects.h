/*
 * vhud's objects in the app's context, whose names come out of the app's name space. Two things
 * keep the app from noticing them:
 *
 * - Most drivers give a deleted name out again, and the app's names are then what they would have
 *   been. Others count up for ever. There vhud recycles a few names, so the app's are higher by
 *   only that many.
 * - An app may use a name that it never generated, or has deleted. If vhud holds an object of that
 *   name, the object is revoked first, together with the others of its holder.
 *
 * A program is deleted only by the one context that has drawn with it. When another deletes it,
 * Mesa 22 unbinds the first context's shaders without noting that, and the app's next draw crashes.
 */
#pragma once

#include "base/id_map.h"
#include "gl/object.h"

#include <pthread.h>

/*
 * A buffer, texture, renderbuffer or framebuffer that is deleted before the app's next call. It may
 * be an emptied object that vhud used before. Neither function raises a GL error.
 */
struct gl_object gl_own_create(enum gl_object_kind kind, GLenum target);
void gl_own_delete(struct gl_object object);

/* The parts of vhud that keep objects past the app's next call. */
enum gl_holder {
    GL_HOLDER_NONE,
    GL_HOLDER_COMPOSITE,
    GL_HOLDER_EXPERIMENT_TEXTURES,
    GL_HOLDER_SCRATCH,
    GL_HOLDER_PROGRAM_VARIANTS,
    GL_HOLDER_QUADS,
    GL_HOLDER_TIMESTAMPS,
    GL_HOLDER_STATISTICS,
    GL_HOLDER_COUNT,
};

/* A handle to such an object. A zeroed one holds nothing. */
struct gl_held {
    struct gl_object object;
    enum gl_holder holder;
    unsigned revocations; /* the holder's count when the object was made */
    unsigned user;        /* the number of the context that uses it; 0 for several */
};

/* Both return a zeroed handle without memory. The second takes over a program, which may be 0. */
struct gl_held gl_own_hold(enum gl_holder holder, enum gl_object_kind kind, GLenum target);
struct gl_held gl_own_hold_program(enum gl_holder holder, GLuint program);

/* Whether it held an object that has since been revoked. The name may then be the app's. */
bool gl_own_is_revoked(const struct gl_held *held);

/* 0 if it holds nothing, or the object has been revoked. */
GLuint gl_own_name(const struct gl_held *held);

/* Before drawing with a program that another context may have made. */
void gl_own_note_use(struct gl_held *held);

/*
 * Deletes the object unless it has been revoked, and zeroes the handle. A program that this context
 * may not delete stays held.
 */
void gl_own_release(struct gl_held *held);

/* Who holds an object of this name, as the current context sees it. */
enum gl_holder gl_own_holder(enum gl_object_kind kind, GLuint name);

/*
 * Deletes the holder's objects in the share group or the context, whichever has that kind. A
 * program that this context may not delete is abandoned, and goes with the share group.
 */
void gl_own_revoke(enum gl_holder holder, enum gl_object_kind kind);

/* Before the app uses these names. Revokes the holders of any of them. */
void gl_own_yield(enum gl_object_kind kind, GLsizei count, const GLuint *names);

/* Whether the holder was ever revoked, in any context of the share group. */
bool gl_own_was_revoked(enum gl_holder holder);

/* In between, another thread that needs to revoke an object of the share group waits. */
void gl_own_pin(void);
void gl_own_unpin(void);

/* What is held in one share group or context. Only this module looks inside. */
struct gl_own_table {
    pthread_mutex_t pin_lock; /* taken before `lock` */
    pthread_mutex_t lock;
    struct id_map held; /* struct gl_held, by gl_object_id */
    struct gl_name_range {
        _Atomic GLuint below;
        _Atomic GLuint highest;
    } ranges[GL_OBJECT_KIND_COUNT]; /* below < name <= highest, for every name that is held */
    atomic_uint revocations[GL_HOLDER_COUNT];
    atomic_bool was_revoked[GL_HOLDER_COUNT];
    struct gl_name_pools *pools; /* of a context */
};

void gl_own_table_init(struct gl_own_table *table);

/* Frees memory only. The GL objects go with their context. */
void gl_own_table_finish(struct gl_own_table *table);

/* Takes no lock, and so is cheap enough for every bind. */
static ALWAYS_INLINE bool gl_own_may_hold(const struct gl_own_table *table,
                                          enum gl_object_kind kind, GLuint name) {
    const struct gl_name_range *range = &table->ranges[kind];
    return name <= atomic_load_explicit(&range->highest, memory_order_relaxed) &&
           name > atomic_load_explicit(&range->below, memory_order_relaxed);
}
