#include "gl/own_objects.h"

#include "base/array.h"
#include "gl/context.h"
#include "gl/object_memory.h"

#include <stdlib.h>

static const enum gl_id generators[GL_OBJECT_KIND_COUNT] = {
    [GL_OBJECT_BUFFER] = GL_ID_GenBuffers,
    [GL_OBJECT_TEXTURE] = GL_ID_GenTextures,
    [GL_OBJECT_RENDERBUFFER] = GL_ID_GenRenderbuffers,
    [GL_OBJECT_FRAMEBUFFER] = GL_ID_GenFramebuffers,
};

struct gl_own_names {
    bool counts_up;
    struct pool {
        /* Free names; in a core profile, which cannot bind those, emptied objects. */
        ARRAY(struct gl_object) spare;
    } pools[GL_OBJECT_KIND_COUNT];
};

static bool keeps_objects(void) {
    return gl_has(GL_FEATURE_DESKTOP) && !gl_has(GL_FEATURE_FIXED_FUNCTION);
}

static GLuint generate(enum gl_object_kind kind) {
    GLuint name = 0;
    ((gl_GenBuffers_type *)gl_driver_function(generators[kind]))(1, &name);
    return name;
}

static bool add_spare(struct pool *pool, struct gl_object object) {
    struct gl_object *slot = ARRAY_PUSH(&pool->spare);
    if (slot) {
        *slot = object;
    }
    return slot != NULL;
}

/* Thrice, since another thread may take a name in between. */
static void test_driver(struct gl_own_names *own, enum gl_object_kind kind) {
    GLuint names[3];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = generate(kind);
        gl_object_delete((struct gl_object){kind, names[i]});
    }
    own->counts_up = names[0] < names[1] && names[1] < names[2];
    for (size_t i = 0; own->counts_up && !keeps_objects() && i < COUNT_OF(names); i++) {
        add_spare(&own->pools[kind], (struct gl_object){kind, names[i]});
    }
}

/* NULL where the driver needs no help. */
static struct pool *find_pool(enum gl_object_kind kind) {
    if (!gl_current->own_names &&
        (gl_current->own_names = calloc(1, sizeof(struct gl_own_names)))) {
        test_driver(gl_current->own_names, kind);
    }
    struct gl_own_names *own = gl_current->own_names;
    return own && own->counts_up ? &own->pools[kind] : NULL;
}

/* The app may have picked a free name for itself, or deleted an object that it never made. */
static void drop_taken(struct pool *pool) {
    for (size_t i = pool->spare.count; i-- > 0;) {
        struct gl_object *object = &pool->spare.items[i];
        if (gl_object_exists(*object) != keeps_objects() ||
            gl_object_memory_has(object->kind, object->name)) {
            *object = pool->spare.items[--pool->spare.count];
        }
    }
}

/* 0 if there is none. */
static GLuint take_spare(struct pool *pool, GLenum target) {
    drop_taken(pool);
    ARRAY_FOR_EACH (object, &pool->spare) {
        if (!keeps_objects() || object->kind != GL_OBJECT_TEXTURE || object->target == target) {
            GLuint name = object->name;
            *object = pool->spare.items[--pool->spare.count];
            return name;
        }
    }
    return 0;
}

struct gl_object gl_own_create(enum gl_object_kind kind, GLenum target) {
    struct pool *pool = find_pool(kind);
    GLuint name = pool ? take_spare(pool, target) : 0;
    return (struct gl_object){kind, name ? name : generate(kind), target};
}

/* vhud's other textures are tiny. */
static void empty(struct gl_object object) {
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    struct gl_object previous = gl_object_bind(object);
    for (size_t i = 0; object.kind == GL_OBJECT_FRAMEBUFFER && i < COUNT_OF(points); i++) {
        gl_FramebufferRenderbuffer(object.target, points[i], GL_RENDERBUFFER, 0);
    }
    for (GLint level = 0;
         object.target == GL_TEXTURE_2D && gl_get_integer(GL_MAX_TEXTURE_SIZE) >> level; level++) {
        gl_TexImage2D(GL_TEXTURE_2D, level, GL_RGBA, 0, 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    if (object.kind == GL_OBJECT_RENDERBUFFER) {
        gl_RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 0, 0);
    } else if (object.kind == GL_OBJECT_BUFFER) {
        gl_BufferData(object.target, 0, NULL, GL_STREAM_DRAW);
    }
    gl_object_bind(previous);
}

void gl_own_delete(struct gl_object object) {
    if (!object.name) {
        return;
    }
    struct pool *pool = find_pool(object.kind);
    if (pool && add_spare(pool, object) && keeps_objects()) {
        empty(object);
    } else {
        gl_object_delete(object);
    }
}

GLuint gl_own_hold_texture(GLenum target) {
    struct gl_share_group *group = gl_current->share_group;
    struct gl_object texture = gl_own_create(GL_OBJECT_TEXTURE, target);
    pthread_mutex_lock(&group->lock);
    bool is_held = id_map_put(&group->held_textures, texture.name, group);
    group->holds_textures = true;
    pthread_mutex_unlock(&group->lock);
    if (!is_held) {
        gl_own_delete(texture);
    }
    return is_held ? texture.name : 0;
}

void gl_own_release_texture(GLuint name, GLenum target) {
    struct gl_share_group *group = gl_current->share_group;
    pthread_mutex_lock(&group->lock);
    bool was_held = id_map_remove(&group->held_textures, name);
    group->holds_textures = group->held_textures.count > 0;
    pthread_mutex_unlock(&group->lock);
    if (was_held) {
        gl_own_delete((struct gl_object){GL_OBJECT_TEXTURE, name, target});
    }
}

unsigned gl_own_generation(void) {
    return gl_current->share_group->held_generation;
}

void gl_own_yield_textures(GLsizei count, const GLuint *names) {
    struct gl_share_group *group = gl_current ? gl_current->share_group : NULL;
    if (!group || !group->holds_textures || !names || gl_current->legacy_draw.is_open) {
        return;
    }
    struct id_map evicted = {0};
    pthread_mutex_lock(&group->lock);
    for (GLsizei i = 0; i < count; i++) {
        if (id_map_get(&group->held_textures, names[i])) {
            evicted = group->held_textures;
            group->held_textures = (struct id_map){0};
            group->holds_textures = false;
            group->held_generation++;
        }
    }
    pthread_mutex_unlock(&group->lock);
    for (size_t slot = 0; slot < evicted.capacity; slot++) {
        if (evicted.slots[slot].value) {
            gl_DeleteTextures(1, &(GLuint){(GLuint)evicted.slots[slot].id});
        }
    }
    id_map_finish(&evicted, NULL);
}

void gl_own_forget(struct gl_own_names *own) {
    for (size_t kind = 0; own && kind < GL_OBJECT_KIND_COUNT; kind++) {
        ARRAY_FINISH(&own->pools[kind].spare);
    }
    free(own);
}
