#include "gl/own_objects.h"

#include "base/array.h"
#include "base/log.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/legacy_draw.h"
#include "gl/object_memory.h"

#include <assert.h>
#include <stdlib.h>

static const enum gl_id generators[GL_OBJECT_KIND_COUNT] = {
    [GL_OBJECT_BUFFER] = GL_ID_GenBuffers,
    [GL_OBJECT_TEXTURE] = GL_ID_GenTextures,
    [GL_OBJECT_RENDERBUFFER] = GL_ID_GenRenderbuffers,
    [GL_OBJECT_FRAMEBUFFER] = GL_ID_GenFramebuffers,
};

struct gl_name_pools {
    bool counts_up;
    struct pool {
        /* Free names; in a core profile, which cannot bind those, emptied objects. */
        ARRAY(struct gl_object) spare;
    } of_kind[GL_OBJECT_KIND_COUNT];
};

static bool keeps_objects(void) {
    return gl_has(GL_FEATURE_DESKTOP) && !gl_has(GL_FEATURE_FIXED_FUNCTION);
}

static GLuint generate(enum gl_object_kind kind) {
    GLuint name = 0;
    if (kind == GL_OBJECT_QUERY) {
        GL_BY_FEATURE(TIMER, GenQueries)(1, &name);
    } else if (kind == GL_OBJECT_VERTEX_ARRAY) {
        GL_BY_FEATURE(VERTEX_ARRAY, GenVertexArrays)(1, &name);
    } else {
        assert(generators[kind]);
        ((gl_GenBuffers_type *)gl_driver_function(generators[kind]))(1, &name);
    }
    return name;
}

static bool add_spare(struct pool *pool, struct gl_object object) {
    struct gl_object *slot = ARRAY_PUSH(&pool->spare);
    if (slot) {
        *slot = object;
    }
    return slot != NULL;
}

/* Three names are tried, since another thread may take a name in between. */
static void test_driver(struct gl_name_pools *pools, enum gl_object_kind kind) {
    GLuint names[3];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = generate(kind);
        gl_object_delete((struct gl_object){kind, names[i]});
    }
    pools->counts_up = names[0] < names[1] && names[1] < names[2];
    log_debug(LOG_DRIVER, "context %u %s deleted names out again", gl_current->number,
              pools->counts_up ? "does not give" : "gives");
    for (size_t i = 0; pools->counts_up && !keeps_objects() && i < COUNT_OF(names); i++) {
        add_spare(&pools->of_kind[kind], (struct gl_object){kind, names[i]});
    }
}

/* NULL where the driver needs no help. */
static struct pool *find_pool(enum gl_object_kind kind) {
    if (!gl_current->own.pools &&
        (gl_current->own.pools = calloc(1, sizeof(struct gl_name_pools)))) {
        test_driver(gl_current->own.pools, kind);
    }
    struct gl_name_pools *pools = gl_current->own.pools;
    return pools && pools->counts_up ? &pools->of_kind[kind] : NULL;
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

/* Only 2D textures are emptied, since vhud's others are tiny. */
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

static struct gl_own_table *table_of(enum gl_object_kind kind) {
    return gl_object_is_shared(kind) ? &gl_current->share_group->own : &gl_current->own;
}

/* The others keep their objects for long, and so use up few names. */
static bool recycles_names(enum gl_holder holder) {
    return holder == GL_HOLDER_EXPERIMENT_TEXTURES || holder == GL_HOLDER_SCRATCH;
}

/* A tracked glDeleteProgram would count as a change to the app's programs. */
static void delete_for_good(struct gl_object object) {
    if (object.kind == GL_OBJECT_PROGRAM) {
        gl_DeleteProgram(object.name);
    } else if (object.kind == GL_OBJECT_QUERY) {
        GL_BY_FEATURE(TIMER, DeleteQueries)(1, &object.name);
    } else {
        gl_object_delete(object);
    }
}

static bool may_delete(const struct gl_held *held) {
    return held->object.kind != GL_OBJECT_PROGRAM || held->user == gl_current->number;
}

static void delete_held(const struct gl_held *held) {
    if (recycles_names(held->holder)) {
        gl_own_delete(held->object);
    } else {
        delete_for_good(held->object);
    }
}

/* A reader may see one old bound and one new. That range still has every name that stays held. */
static void fit_range(struct gl_own_table *table, enum gl_object_kind kind) {
    GLuint below = UINT32_MAX;
    GLuint highest = 0;
    for (size_t slot = 0; slot < table->held.capacity; slot++) {
        const struct gl_held *held = table->held.slots[slot].value;
        if (held && held->object.kind == kind) {
            below = MIN_OF(below, held->object.name - 1);
            highest = MAX_OF(highest, held->object.name);
        }
    }
    table->ranges[kind].below = below;
    table->ranges[kind].highest = highest;
}

static void widen_range(struct gl_name_range *range, GLuint name) {
    range->below = range->highest ? MIN_OF(range->below, name - 1) : name - 1;
    range->highest = MAX_OF(range->highest, name);
}

static void remove_entry(struct gl_own_table *table, struct gl_object object) {
    free(id_map_remove(&table->held, gl_object_id(object)));
    const struct gl_name_range *range = &table->ranges[object.kind];
    if (object.name == range->below + 1 || object.name == range->highest) {
        fit_range(table, object.kind);
    }
}

static struct gl_held hold(enum gl_holder holder, struct gl_object object) {
    assert(holder != GL_HOLDER_NONE);
    if (!object.name) {
        return (struct gl_held){0};
    }
    struct gl_own_table *table = table_of(object.kind);
    pthread_mutex_lock(&table->lock);
    struct gl_held held = {object, holder, table->revocations[holder], gl_current->number};
    struct gl_held *entry =
        id_map_get_or_add(&table->held, gl_object_id(object), sizeof *entry, &(bool){0});
    if (entry) {
        *entry = held;
        widen_range(&table->ranges[object.kind], object.name);
    } else {
        delete_held(&held);
        held = (struct gl_held){0};
    }
    pthread_mutex_unlock(&table->lock);
    return held;
}

struct gl_held gl_own_hold(enum gl_holder holder, enum gl_object_kind kind, GLenum target) {
    return hold(holder, recycles_names(holder) ? gl_own_create(kind, target)
                                               : (struct gl_object){kind, generate(kind), target});
}

struct gl_held gl_own_hold_program(enum gl_holder holder, GLuint program) {
    return hold(holder, (struct gl_object){GL_OBJECT_PROGRAM, program});
}

bool gl_own_is_revoked(const struct gl_held *held) {
    return held->object.name &&
           held->revocations != table_of(held->object.kind)->revocations[held->holder];
}

GLuint gl_own_name(const struct gl_held *held) {
    return gl_own_is_revoked(held) ? 0 : held->object.name;
}

void gl_own_note_use(struct gl_held *held) {
    if (!held->user || held->user == gl_current->number) {
        return;
    }
    struct gl_own_table *table = table_of(held->object.kind);
    held->user = 0;
    pthread_mutex_lock(&table->lock);
    struct gl_held *entry = id_map_get(&table->held, gl_object_id(held->object));
    if (entry) {
        entry->user = 0;
    }
    pthread_mutex_unlock(&table->lock);
}

void gl_own_release(struct gl_held *held) {
    if (!held->object.name || (!may_delete(held) && !gl_own_is_revoked(held))) {
        return;
    }
    struct gl_own_table *table = table_of(held->object.kind);
    pthread_mutex_lock(&table->lock);
    if (!gl_own_is_revoked(held)) {
        delete_held(held);
        remove_entry(table, held->object);
    }
    pthread_mutex_unlock(&table->lock);
    *held = (struct gl_held){0};
}

enum gl_holder gl_own_holder(enum gl_object_kind kind, GLuint name) {
    if (!gl_current || !gl_own_may_hold(table_of(kind), kind, name)) {
        return GL_HOLDER_NONE;
    }
    struct gl_own_table *table = table_of(kind);
    pthread_mutex_lock(&table->lock);
    const struct gl_held *held =
        id_map_get(&table->held, gl_object_id((struct gl_object){kind, name}));
    enum gl_holder holder = held ? held->holder : GL_HOLDER_NONE;
    pthread_mutex_unlock(&table->lock);
    return holder;
}

static const struct gl_held *find_any(const struct gl_own_table *table, enum gl_holder holder) {
    for (size_t slot = 0; slot < table->held.capacity; slot++) {
        const struct gl_held *held = table->held.slots[slot].value;
        if (held && held->holder == holder) {
            return held;
        }
    }
    return NULL;
}

/* An entry outlasts its object, so that a thread which wants the same name waits until it is free.
 */
void gl_own_revoke(enum gl_holder holder, enum gl_object_kind kind) {
    struct gl_own_table *table = table_of(kind);
    pthread_mutex_lock(&table->pin_lock);
    pthread_mutex_lock(&table->lock);
    table->revocations[holder]++;
    gl_current->share_group->own.was_revoked[holder] = true;
    const struct gl_held *held;
    while ((held = find_any(table, holder))) {
        if (may_delete(held)) {
            delete_for_good(held->object);
        }
        remove_entry(table, held->object);
    }
    pthread_mutex_unlock(&table->lock);
    pthread_mutex_unlock(&table->pin_lock);
}

void gl_own_yield(enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    /* After a glBegin that was executed, the app's call fails and so would a delete. */
    if (!gl_current || !names || (gl_current->legacy_draw.is_open && gl_is_executing())) {
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        enum gl_holder holder = gl_own_holder(kind, names[i]);
        if (holder != GL_HOLDER_NONE) {
            log_debug(LOG_APP, "it uses %s %u without having made it, so vhud gives that name up",
                      gl_object_noun(kind), names[i]);
            gl_own_revoke(holder, kind);
        }
    }
}

bool gl_own_was_revoked(enum gl_holder holder) {
    return gl_current->share_group->own.was_revoked[holder];
}

void gl_own_pin(void) {
    pthread_mutex_lock(&gl_current->share_group->own.pin_lock);
}

void gl_own_unpin(void) {
    pthread_mutex_unlock(&gl_current->share_group->own.pin_lock);
}

void gl_own_table_init(struct gl_own_table *table) {
    pthread_mutex_init(&table->pin_lock, NULL);
    pthread_mutex_init(&table->lock, NULL);
}

void gl_own_table_finish(struct gl_own_table *table) {
    for (size_t kind = 0; table->pools && kind < GL_OBJECT_KIND_COUNT; kind++) {
        ARRAY_FINISH(&table->pools->of_kind[kind].spare);
    }
    free(table->pools);
    id_map_finish(&table->held, free);
    pthread_mutex_destroy(&table->lock);
    pthread_mutex_destroy(&table->pin_lock);
}
