#include "gl/app_features.h"
#include "gl/context.h"
#include "gl/object_record.h"

#include <stdlib.h>
#include <string.h>

static struct gl_tracked *lock_shadow(GLenum target, bool create) {
    struct gl_object buffer;
    bool can_read_back = !gl_current || !gl_current->features.is_es || gl_has(GL_FEATURE_ES3);
    if (can_read_back || !gl_object_bound(GL_OBJECT_BUFFER, target, &buffer) || !buffer.name) {
        return NULL;
    }
    return gl_tracked_lock(buffer, create);
}

static bool holds_range(const struct gl_tracked *tracked, size_t offset, size_t size) {
    return tracked->shadow && offset <= tracked->shadow_size &&
           size <= tracked->shadow_size - offset;
}

void gl_track_buffer_data(GLenum target, GLsizeiptr size, const void *data) {
    if (target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD) {
        gl_note_app_feature(GL_APP_USES_EXTERNAL_BUFFERS);
    }
    struct gl_tracked *tracked = size < 0 ? NULL : lock_shadow(target, true);
    if (!tracked) {
        return;
    }
    tracked->mapping = NULL;
    if (!tracked->shadow || tracked->shadow_size != (size_t)size) {
        free(tracked->shadow);
        tracked->shadow = calloc((size_t)size + 1, 1);
        tracked->shadow_size = (size_t)size;
    }
    if (tracked->shadow && data) {
        memcpy(tracked->shadow, data, (size_t)size);
    }
    gl_record_unlock();
}

void gl_track_buffer_write(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    struct gl_tracked *tracked = lock_shadow(target, false);
    if (!tracked) {
        return;
    }
    if (data && holds_range(tracked, (size_t)offset, (size_t)size)) {
        memcpy(tracked->shadow + offset, data, (size_t)size);
    }
    gl_record_unlock();
}

void gl_track_map(GLenum target, GLintptr offset, GLsizeiptr size, const void *mapping) {
    struct gl_tracked *tracked = mapping ? lock_shadow(target, false) : NULL;
    if (tracked) {
        tracked->mapping = mapping;
        tracked->mapped_offset = (size_t)offset;
        tracked->mapped_size = size < 0 ? tracked->shadow_size : (size_t)size;
        gl_record_unlock();
    }
}

void gl_track_unmap(GLenum target) {
    struct gl_tracked *tracked = lock_shadow(target, false);
    if (!tracked) {
        return;
    }
    if (tracked->mapping && holds_range(tracked, tracked->mapped_offset, tracked->mapped_size)) {
        memcpy(tracked->shadow + tracked->mapped_offset, tracked->mapping, tracked->mapped_size);
    }
    tracked->mapping = NULL;
    gl_record_unlock();
}

bool gl_buffer_shadow_read(GLuint buffer, size_t offset, size_t size, void *data) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_BUFFER, buffer, GL_NONE}, false);
    if (!tracked) {
        return false;
    }
    bool known = holds_range(tracked, offset, size);
    if (known) {
        memcpy(data, tracked->shadow + offset, size);
    }
    gl_record_unlock();
    return known;
}

void gl_track_map_access(GLbitfield access) {
    if (gl_current && (access & GL_MAP_PERSISTENT_BIT)) {
        gl_current->share_group->has_persistent_maps = true;
    }
}
