/*
 * A persistent map changes with no GL call, so each range that a call reads is copied as it stood.
 * Most apps fill a ring, and leave those ranges alone for the rest of the frame. Only where that
 * was not so does a replay write the copies to the buffer's substitute.
 */
#include "base/number.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/copy/buffer.h"
#include "gl/samplers.h"

#include <string.h>

struct mapped_read {
    struct frame_object *entry;
    size_t offset;
    size_t size;
    const void *bytes;
};

bool capture_has_persistent_maps(void) {
    return current_capture && gl_current->share_group->has_persistent_maps;
}

struct read_step {
    const struct mapped_read *read;
    bool waits;
};

static void replay_read(const void *data) {
    const struct read_step *step = data;
    const struct mapped_read *read = step->read;
    if (step->waits) {
        gl_Finish();
    }
    if (read->entry->is_rewritten) {
        buffer_write(read->entry->substitute, read->offset, read->size, read->bytes);
    }
}

/* Or the copy would lack what GL has yet to write. */
static bool wait_for_writes(const struct frame_object *entry) {
    if (!entry->before.has_contents || !current_capture->has_pending_writes) {
        return false;
    }
    struct gl_guard guard = gl_guard_begin();
    gl_MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    gl_Finish();
    gl_guard_end(guard);
    current_capture->has_pending_writes = false;
    return true;
}

/* Many draws may read one range that never changes, and they share a copy. */
static const struct mapped_read *find_or_copy(struct mapped_read wanted) {
    uint64_t range = id_hash(0, &wanted, offsetof(struct mapped_read, bytes));
    const struct mapped_read *last = id_map_get(&current_capture->mapped_reads_by_range, range);
    if (last && last->size == wanted.size && memcmp(last->bytes, wanted.bytes, wanted.size) == 0) {
        return last;
    }
    wanted.bytes = capture_copy(wanted.bytes, (int64_t)wanted.size);
    const struct mapped_read *read = capture_copy(&wanted, sizeof wanted);
    const struct mapped_read **slot = read ? ARRAY_PUSH(&current_capture->mapped_reads) : NULL;
    if (!slot || !id_map_put(&current_capture->mapped_reads_by_range, range, (void *)read)) {
        capture_out_of_memory();
        return NULL;
    }
    *slot = read;
    return read;
}

void capture_read(GLuint buffer, int64_t offset, int64_t size) {
    if (!buffer || !capture_has_persistent_maps()) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct buffer_status status = buffer_status(buffer);
    gl_guard_end(guard);
    int64_t start = MAX_OF(offset, (int64_t)status.mapped_offset);
    int64_t end = (int64_t)(status.mapped_offset + status.mapped_size);
    end = size < 0 || offset < 0 || size > end - offset ? end : offset + size;
    if (!status.persistent_map || start >= end) {
        return;
    }
    struct frame_object *entry = capture_object((struct gl_object){GL_OBJECT_BUFFER, buffer});
    if (!entry) {
        return;
    }
    entry->is_read_mapped = true;
    const char *bytes = (const char *)status.persistent_map + (start - status.mapped_offset);
    struct read_step step = {.waits = wait_for_writes(entry)};
    step.read = find_or_copy((struct mapped_read){entry, start, end - start, bytes});
    if (step.read) {
        capture_upload_call(replay_read, &step, sizeof step);
    }
}

void capture_read_bound(GLenum target, int64_t offset, int64_t size) {
    if (capture_has_persistent_maps()) {
        capture_read(gl_bound_name(GL_OBJECT_BUFFER, target), offset, size);
    }
}

static void read_ranges(GLenum limit, GLenum binding, GLenum start_query, GLenum size_query) {
    for (GLuint i = (GLuint)gl_get_integer(limit); i-- > 0;) {
        GLuint buffer = (GLuint)gl_get_indexed_integer(binding, i);
        GLint64 start = 0;
        GLint64 size = 0;
        if (buffer) {
            gl_GetInteger64i_v(start_query, i, &start);
            gl_GetInteger64i_v(size_query, i, &size);
            capture_read(buffer, start, size ? size : -1);
        }
    }
}

/* The texture gets an entry, in case its buffer needs a substitute. */
static void read_buffer_texture(struct gl_object texture) {
    if (texture.target == GL_TEXTURE_BUFFER && capture_object(texture)) {
        capture_read(buffer_of_texture(texture.name), 0, -1);
    }
}

static void read_buffer_textures(void) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    for (size_t i = gl_sampled_textures(sampled); i-- > 0;) {
        read_buffer_texture(sampled[i].texture);
    }
    for (GLuint unit = (GLuint)gl_get_integer(GL_MAX_IMAGE_UNITS); unit-- > 0;) {
        GLuint name = (GLuint)gl_get_indexed_integer(GL_IMAGE_BINDING_NAME, unit);
        if (name) {
            read_buffer_texture(
                (struct gl_object){GL_OBJECT_TEXTURE, name, gl_texture_target_of(name)});
        }
    }
}

#define READ_RANGES(target)                                                                        \
    read_ranges(GL_MAX_##target##_BINDINGS, GL_##target##_BINDING, GL_##target##_START,            \
                GL_##target##_SIZE)

void capture_read_shader_buffers(void) {
    if (capture_has_persistent_maps()) {
        struct gl_guard guard = gl_guard_begin();
        READ_RANGES(UNIFORM_BUFFER);
        READ_RANGES(SHADER_STORAGE_BUFFER);
        READ_RANGES(ATOMIC_COUNTER_BUFFER);
        read_buffer_textures();
        gl_guard_end(guard);
    }
}

static bool is_unchanged(const struct mapped_read *read) {
    struct buffer_status status = buffer_status(read->entry->object.name);
    /* A buffer that has been unmapped since is taken to have changed. */
    return status.persistent_map && read->offset >= status.mapped_offset &&
           read->offset + read->size <= status.mapped_offset + status.mapped_size &&
           memcmp((const char *)status.persistent_map + (read->offset - status.mapped_offset),
                  read->bytes, read->size) == 0;
}

void capture_check_mapped_reads(void) {
    /* The substitutes are to have their contents before the maps are compared. */
    if (current_capture) {
        gl_Finish();
    }
    for (size_t i = 0; current_capture && i < current_capture->mapped_reads.count; i++) {
        const struct mapped_read *read = current_capture->mapped_reads.items[i];
        struct frame_object *entry = read->entry;
        if (entry->is_rewritten || !frame_make_current(entry->binding)) {
            continue;
        }
        struct gl_guard guard = gl_guard_begin();
        /* One that the frame also writes through GL is rewound, which undoes the app's writes. */
        entry->is_rewritten = entry->before.has_contents || !is_unchanged(read);
        gl_guard_end(guard);
    }
}
