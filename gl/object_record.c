#include "gl/object_record.h"

#include "gl/context.h"
#include "gl/restart.h"

#include <stdlib.h>

static struct id_map *map_of(enum gl_object_kind kind) {
    return gl_object_is_shared(kind) ? &gl_current->share_group->records : &gl_current->records;
}

static uint64_t id_of(enum gl_object_kind kind, uint64_t name) {
    return (uint64_t)kind << 60 ^ name;
}

struct gl_record *gl_record_lock(enum gl_object_kind kind, uint64_t name, enum gl_record_part part,
                                 bool *is_new) {
    if (!gl_current) {
        return NULL;
    }
    pthread_mutex_lock(&gl_current->share_group->lock);
    uint64_t id = id_of(kind, name);
    struct gl_record *record = is_new ? id_map_get_or_add(map_of(kind), id, sizeof *record, is_new)
                                      : id_map_get(map_of(kind), id);
    if (record && is_new) {
        *is_new = !(record->parts & part);
        record->parts |= part;
    }
    if (!record || !(record->parts & part)) {
        gl_record_unlock();
        return NULL;
    }
    return record;
}

void gl_record_unlock(void) {
    pthread_mutex_unlock(&gl_current->share_group->lock);
}

struct gl_record *gl_record_find_locked(enum gl_object_kind kind, uint64_t name) {
    return id_map_get(map_of(kind), id_of(kind, name));
}

struct gl_tracked *gl_tracked_lock(struct gl_object object, bool create) {
    /* Each texture target has a default texture of its own, and all are named 0. */
    bool is_default = object.kind == GL_OBJECT_TEXTURE && object.name == 0;
    uint64_t name = is_default ? (uint64_t)object.target << 32 : object.name;
    bool is_new;
    struct gl_record *record =
        gl_record_lock(object.kind, name, GL_RECORD_TRACKED, create ? &is_new : NULL);
    return record ? &record->tracked : NULL;
}

static void clear_tracked(struct gl_tracked *tracked) {
    ARRAY_FINISH(&tracked->texture.levels);
    free(tracked->shadow);
    gl_program_sources_finish(&tracked->program.sources);
    free(tracked->compiled_source);
    *tracked = (struct gl_tracked){0};
}

static void clear_parts(struct gl_record *record, unsigned parts) {
    if (parts & GL_RECORD_COUNTED) {
        gl_object_memory_uncount(&record->counted.resource);
        ARRAY_FINISH(&record->counted.levels);
        gl_restart_free_indices(record->counted.indices);
        record->counted = (struct gl_counted){0};
    }
    if (parts & GL_RECORD_TRACKED) {
        clear_tracked(&record->tracked);
    }
    record->parts &= ~parts;
}

bool gl_record_drop(enum gl_object_kind kind, uint64_t name, enum gl_record_part part) {
    struct gl_record *record = gl_record_lock(kind, name, part, NULL);
    if (!record) {
        return false;
    }
    clear_parts(record, part);
    if (!record->parts) {
        free(id_map_remove(map_of(kind), id_of(kind, name)));
    }
    gl_record_unlock();
    return true;
}

void gl_record_free(void *data) {
    struct gl_record *record = data;
    clear_parts(record, record->parts);
    free(record);
}
