#include "gl/restart.h"

#include "base/app_memory.h"
#include "base/number.h"
#include "base/real_time.h"
#include "gl/formats.h"
#include "gl/index_cuts.h"
#include "gl/object_record.h"

#include <stdlib.h>

/*
 * An app may upload its indices long before it turns restart on, and through any target. So vhud
 * also follows buffers that only may hold indices, within these bounds.
 */
enum {
    SMALL_BUFFER_BYTES = 64 << 10,
    MAX_GUESSED_BYTES = 2 << 20, /* past so much memory, a guess gets no copy and few spans */
    MANY_GUESSED_SPANS = 64 << 10,
    FEW_GUESSED_SPANS = 64,
    GUESSED_FILLS = 2, /* a buffer that is filled more often is a stream, and costs every frame */
    /* An app may map a huge buffer in every frame, and write only a little of it. */
    MAPPED_BYTES_PER_MS = 16 << 10,
    MAX_MAPPED_BYTES = 4 << 20,
    MAX_BINDINGS = 1 << 10, /* of one target; no driver has as many */
};

struct gl_indices {
    struct index_cuts cuts;
    bool is_used;           /* by a draw under restart */
    uint64_t guessed_bytes; /* that were looked at before that */
    bool is_given_up;
    struct {
        const char *data; /* NULL unless it is mapped for writing */
        size_t offset;
        size_t size;
        GLbitfield access;
    } map;
};

static atomic_bool has_restarted;
static atomic_bool has_odd_index; /* one that is not all ones has been set */

void gl_restart_enable(GLenum capability, bool is_on) {
    struct gl_restart *restart = &gl_current->restart;
    *(capability == GL_PRIMITIVE_RESTART ? &restart->is_chosen : &restart->is_fixed) = is_on;
    restart->is_on = restart->is_chosen || restart->is_fixed;
    restart->whole_buffer = 0;
    if (is_on && !has_restarted) {
        has_restarted = true;
    }
}

void gl_restart_set_index(GLuint index) {
    if (gl_current) {
        gl_current->restart.index = index;
        gl_current->restart.whole_buffer = 0;
    }
    if (index != UINT16_MAX && index != UINT32_MAX) {
        has_odd_index = true;
    }
}

int64_t gl_restart_index(GLenum type) {
    const struct gl_restart *restart = gl_current ? &gl_current->restart : NULL;
    bool is_indexed =
        type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_INT;
    if (!restart || !restart->is_on || !is_indexed) {
        return -1;
    }
    int64_t all_ones = gl_index_all_ones(gl_type_bytes(type));
    return restart->is_fixed ? all_ones : restart->index <= all_ones ? (int64_t)restart->index : -1;
}

void gl_restart_free_indices(struct gl_indices *indices) {
    if (indices) {
        index_cuts_finish(&indices->cuts);
        free(indices);
    }
}

static struct gl_counted *lock_buffer(GLuint buffer) {
    struct gl_record *record =
        buffer ? gl_record_lock(GL_OBJECT_BUFFER, buffer, GL_RECORD_COUNTED, NULL) : NULL;
    return record ? &record->counted : NULL;
}

/* NULL, with nothing locked, for a buffer that is not followed. */
static struct gl_indices *lock_indices(GLuint buffer) {
    const struct gl_counted *counted = lock_buffer(buffer);
    struct gl_indices *indices = counted ? counted->indices : NULL;
    if (counted && !indices) {
        gl_record_unlock();
    }
    return indices;
}

static void unlock_changed(const struct gl_indices *indices) {
    if (indices && indices->is_used) {
        gl_current->share_group->index_changes++;
    }
    gl_record_unlock();
}

static bool may_hold_indices(GLenum target, size_t size) {
    switch (target) {
    case GL_NONE:
    case GL_ELEMENT_ARRAY_BUFFER:
    case GL_COPY_READ_BUFFER:
    case GL_COPY_WRITE_BUFFER:
        return true;
    case GL_ARRAY_BUFFER:
        return has_restarted || size <= SMALL_BUFFER_BYTES;
    default:
        return false;
    }
}

/* A stream is given up until a draw uses it, so that it costs next to nothing. */
static bool may_look(struct gl_indices *indices, size_t size) {
    if (!indices->is_used && !indices->is_given_up) {
        indices->guessed_bytes += MIN_OF(size, indices->cuts.size);
        indices->is_given_up =
            indices->guessed_bytes > GUESSED_FILLS * (uint64_t)indices->cuts.size;
        if (indices->is_given_up) {
            index_cuts_finish(&indices->cuts);
        }
    }
    return !indices->is_given_up;
}

static void write_range(struct gl_indices *indices, size_t offset, size_t size, const void *data) {
    if (may_look(indices, size) && size <= indices->cuts.size) {
        bool is_seen = data && app_memory_is_readable(data, size);
        index_cuts_write(&indices->cuts, offset, size, is_seen ? data : NULL);
    }
}

static void reset(struct gl_indices *indices, size_t size, bool is_element_buffer) {
    bool holds_indices = is_element_buffer || indices->is_used;
    bool has_room = (holds_indices && has_restarted) || index_cuts_bytes() < MAX_GUESSED_BYTES;
    bool keeps_copy = (size <= SMALL_BUFFER_BYTES && has_room) || (has_odd_index && holds_indices);
    size_t guessed_spans = has_room ? MANY_GUESSED_SPANS : FEW_GUESSED_SPANS;
    index_cuts_reset(&indices->cuts, size, keeps_copy, holds_indices ? SIZE_MAX : guessed_spans);
}

void gl_restart_note_storage(GLuint buffer, GLenum target, GLsizeiptr size, const void *data) {
    struct gl_counted *counted = size >= 0 ? lock_buffer(buffer) : NULL;
    if (!counted) {
        return;
    }
    if (!counted->indices && !counted->is_written_by_gpu &&
        may_hold_indices(target, (size_t)size)) {
        counted->indices = calloc(1, sizeof *counted->indices);
    }
    struct gl_indices *indices = counted->indices;
    if (indices && !indices->is_given_up) {
        reset(indices, (size_t)size, target == GL_ELEMENT_ARRAY_BUFFER);
    }
    if (indices) {
        indices->map.data = NULL;
    }
    if (indices && data) {
        write_range(indices, 0, (size_t)size, data);
    }
    unlock_changed(indices);
}

void gl_restart_note_write(GLuint buffer, GLintptr offset, GLsizeiptr size, const void *data) {
    struct gl_indices *indices = lock_indices(buffer);
    if (indices) {
        write_range(indices, (size_t)offset, size < 0 && !data ? indices->cuts.size : (size_t)size,
                    data);
        unlock_changed(indices);
    }
}

void gl_restart_note_copy(GLuint from, GLintptr from_offset, GLuint to, GLintptr offset,
                          GLsizeiptr size) {
    struct gl_indices *indices = lock_indices(to);
    if (!indices) {
        return;
    }
    const struct gl_record *record = gl_record_find_locked(GL_OBJECT_BUFFER, from);
    const struct gl_indices *source = record ? record->counted.indices : NULL;
    bool is_known = source && !source->map.data && may_look(indices, (size_t)size);
    index_cuts_copy(&indices->cuts, (size_t)offset, (size_t)size, is_known ? &source->cuts : NULL,
                    (size_t)from_offset);
    unlock_changed(indices);
}

void gl_restart_note_map(GLuint buffer, GLintptr offset, GLsizeiptr size, GLbitfield access,
                         const void *mapping) {
    struct gl_indices *indices = access & GL_MAP_WRITE_BIT ? lock_indices(buffer) : NULL;
    if (!indices) {
        return;
    }
    indices->map.data = mapping;
    indices->map.offset = (size_t)offset;
    indices->map.size = size < 0 ? indices->cuts.size : (size_t)size;
    indices->map.access = access;
    unlock_changed(indices);
}

/* A token bucket, which is shared by all threads and need not be exact. */
static bool may_read_mapped(size_t size) {
    static _Atomic int64_t spent;
    int64_t earned = real_time_ns() / NS_PER_MS * MAPPED_BYTES_PER_MS;
    int64_t total = spent;
    total = MAX_OF(total, earned - MAX_MAPPED_BYTES) + (int64_t)size;
    if (total <= earned) {
        spent = total;
    }
    return total <= earned;
}

/* On a GPU a write-only map may be uncached device memory, and GL lets a read of it end the app. */
static bool can_read_map(const struct gl_indices *indices) {
    return (indices->map.access & GL_MAP_READ_BIT) || gl_current->quirks.renders_on_cpu;
}

static void read_mapped(struct gl_indices *indices, size_t offset, size_t size) {
    if (offset > indices->map.size || size > indices->map.size - offset) {
        return;
    }
    bool is_read = !indices->is_given_up && can_read_map(indices) && may_read_mapped(size);
    write_range(indices, indices->map.offset + offset, size,
                is_read ? indices->map.data + offset : NULL);
}

void gl_restart_note_flush(GLuint buffer, GLintptr offset, GLsizeiptr size) {
    struct gl_indices *indices = lock_indices(buffer);
    if (!indices) {
        return;
    }
    if (indices->map.data) {
        read_mapped(indices, (size_t)offset, (size_t)size);
    }
    unlock_changed(indices);
}

void gl_restart_note_unmap(GLuint buffer) {
    struct gl_indices *indices = lock_indices(buffer);
    if (!indices) {
        return;
    }
    if (indices->map.data && !(indices->map.access & GL_MAP_FLUSH_EXPLICIT_BIT)) {
        read_mapped(indices, 0, indices->map.size);
    }
    indices->map.data = NULL;
    unlock_changed(indices);
}

void gl_restart_note_delete(void) {
    if (gl_current) {
        gl_current->share_group->index_changes++;
    }
}

void gl_restart_note_gpu_write(GLuint buffer) {
    struct gl_counted *counted = lock_buffer(buffer);
    if (counted) {
        struct gl_indices *indices = counted->indices;
        counted->indices = NULL;
        counted->is_written_by_gpu = true;
        unlock_changed(indices);
        gl_restart_free_indices(indices);
    }
}

void gl_restart_note_gpu_writes(GLsizei count, const GLuint *buffers) {
    size_t size = (size_t)CLAMP(count, 0, MAX_BINDINGS) * sizeof *buffers;
    size_t readable = buffers ? app_memory_readable_bytes(buffers, size) : 0;
    for (size_t i = 0; i < readable / sizeof *buffers; i++) {
        gl_restart_note_gpu_write(buffers[i]);
    }
}

/* One that was not followed is unknown until the app writes to it again. */
static struct gl_indices *start_using(struct gl_counted *counted) {
    if (!counted->indices && !counted->is_written_by_gpu &&
        (counted->indices = calloc(1, sizeof *counted->indices))) {
        counted->indices->is_given_up = true;
    }
    struct gl_indices *indices = counted->indices;
    if (!indices) {
        return NULL;
    }
    if (indices->is_given_up) {
        reset(indices, (size_t)counted->resource.bytes, true);
        index_cuts_write(&indices->cuts, 0, indices->cuts.size, NULL);
    }
    indices->is_used = true;
    indices->is_given_up = false;
    indices->cuts.max_spans = INDEX_CUTS_MAX_SPANS;
    return indices;
}

/* The app may write through a persistent map at any time, unless it flushes what it writes. */
static bool is_settled(const struct gl_indices *indices) {
    GLbitfield kind = indices->map.access & (GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_COHERENT_BIT);
    return !indices->map.data || kind == GL_MAP_FLUSH_EXPLICIT_BIT;
}

static bool count_in_buffer(GLuint buffer, const struct index_query *query,
                            struct gl_primitives *primitives) {
    struct gl_counted *counted = lock_buffer(buffer);
    if (!counted) {
        return false;
    }
    struct gl_indices *indices = start_using(counted);
    bool is_known =
        indices && is_settled(indices) && index_cuts_count(&indices->cuts, query, primitives);
    if (is_known && index_cuts_are_none(&indices->cuts) &&
        (query->restart_index & 0xffff) == 0xffff) {
        gl_current->restart.whole_buffer = buffer;
        gl_current->restart.whole_at = gl_current->share_group->index_changes;
    }
    gl_record_unlock();
    return is_known;
}

static bool count_by_reading(gl_buffer_reader *read_back, GLuint buffer,
                             const struct index_query *query, struct gl_primitives *primitives) {
    size_t size = query->count * query->index_bytes;
    void *copy = malloc(size);
    bool is_read = copy && read_back(buffer, query->offset, size, copy);
    if (is_read) {
        *primitives = index_cuts_count_in(copy, query);
    }
    free(copy);
    return is_read;
}

/* Where the driver refuses a draw that lacks its buffer, the pointer is only an offset. */
static bool has_client_indices(const void *indices, const struct index_query *query) {
    return (gl_current->features.is_es || gl_has(GL_FEATURE_FIXED_FUNCTION)) &&
           query->count <= SIZE_MAX / query->index_bytes &&
           app_memory_is_readable(indices, query->count * query->index_bytes);
}

struct gl_draw_size gl_restart_measure(const struct gl_draw *draw, GLuint buffer,
                                       gl_buffer_reader *read_back) {
    int64_t restart_index = gl_restart_index(draw->type);
    struct gl_draw_size size = gl_draw_measure(draw);
    if (restart_index < 0 || draw->is_indirect || draw->mode == GL_PATCHES) {
        return size;
    }
    size.primitives = (struct gl_primitives){0};
    for (GLintptr i = 0; size.instances > 0 && i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        struct index_query query = {(size_t)part.indices, (size_t)MAX_OF(part.count, 0),
                                    gl_type_bytes(draw->type), (GLuint)restart_index, draw->mode};
        struct gl_primitives made = {0};
        if (query.count > 0 && !buffer && has_client_indices(part.indices, &query)) {
            made = index_cuts_count_in(part.indices, &query);
        } else if (query.count > 0 && !count_in_buffer(buffer, &query, &made) &&
                   !(read_back && buffer && count_by_reading(read_back, buffer, &query, &made))) {
            size.primitives = gl_primitives_unknown(draw->mode);
            break;
        }
        size.primitives.points += made.points * draw->instancecount;
        size.primitives.lines += made.lines * draw->instancecount;
        size.primitives.triangles += made.triangles * draw->instancecount;
    }
    return size;
}
