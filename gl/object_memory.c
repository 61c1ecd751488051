#include "gl/object_memory.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/names.h"
#include "gl/object_record.h"

#include <string.h>

enum {
    CUBE_FACES = 6,
    LARGE_IMAGE_BYTES = 512 << 10, /* a stack costs nothing beside its upload */
};

static struct {
    _Atomic uint64_t count;
    _Atomic uint64_t bytes;
    _Atomic uint64_t unsized;
} totals[GL_OBJECT_KIND_COUNT];

static atomic_uint frame = 1;

/* As gl_record_lock. Only a texture can be named 0. */
static struct gl_counted *lock(enum gl_object_kind kind, uint64_t name, bool *is_new) {
    if (!name && kind != GL_OBJECT_TEXTURE) {
        return NULL;
    }
    struct gl_record *record = gl_record_lock(kind, name, GL_RECORD_COUNTED, is_new);
    if (record && is_new && *is_new) {
        record->counted.resource = (struct gl_resource){kind, (GLuint)name};
        totals[kind].count++;
    }
    return record ? &record->counted : NULL;
}

static void set_size(struct gl_resource *resource, uint64_t bytes, bool is_unsized) {
    bool was_unsized = resource->marks & GL_MARK_UNSIZED;
    if (bytes != resource->bytes || is_unsized != was_unsized) {
        totals[resource->kind].bytes += bytes - resource->bytes;
        totals[resource->kind].unsized += (uint64_t)is_unsized - was_unsized;
        resource->bytes = bytes;
        resource->marks ^= is_unsized != was_unsized ? GL_MARK_UNSIZED : 0;
    }
}

void gl_object_memory_uncount(struct gl_resource *resource) {
    set_size(resource, 0, false);
    totals[resource->kind].count--;
    gl_origins_remove_object(resource->origin);
}

/* Stacks are taken without the lock, since unwinding may need the loader's. */
static void note_origin(enum gl_object_kind kind, uint64_t name, bool is_new) {
    struct gl_origin *origin = is_new ? gl_origins_add_object(kind) : NULL;
    struct gl_counted *counted = origin ? lock(kind, name, NULL) : NULL;
    if (counted) {
        counted->resource.origin = origin;
        gl_record_unlock();
    }
}

static void note_definition(GLuint texture) {
    const struct stack *stack = stack_here();
    struct gl_counted *counted = lock(GL_OBJECT_TEXTURE, texture, NULL);
    if (counted) {
        counted->resource.defined_by = stack;
        gl_record_unlock();
    }
}

bool gl_object_memory_add(enum gl_object_kind kind, uint64_t name) {
    bool is_new = false;
    if (name && lock(kind, name, &is_new)) {
        gl_record_unlock();
    }
    note_origin(kind, name, is_new);
    return is_new;
}

bool gl_object_memory_remove(enum gl_object_kind kind, uint64_t name) {
    return name && gl_record_drop(kind, name, GL_RECORD_COUNTED);
}

bool gl_object_memory_has(enum gl_object_kind kind, GLuint name) {
    if (!lock(kind, name, NULL)) {
        return false;
    }
    gl_record_unlock();
    return true;
}

struct gl_object_memory_change gl_object_memory_define_buffer(GLuint name, uint64_t bytes) {
    struct gl_object_memory_change change = {0};
    struct gl_counted *counted = lock(GL_OBJECT_BUFFER, name, &change.is_new);
    if (counted) {
        change.is_resized = bytes > 0 && !counted->was_sized;
        counted->was_sized |= bytes > 0;
        set_size(&counted->resource, bytes, false);
        gl_record_unlock();
    }
    note_origin(GL_OBJECT_BUFFER, name, change.is_new);
    return change;
}

static void define_level(struct gl_counted *counted, const struct gl_level *image) {
    struct gl_counted_level *slot = NULL;
    ARRAY_FOR_EACH (each, &counted->levels) {
        slot = each->target == image->target && each->level == image->level ? each : slot;
    }
    slot = slot ? slot : ARRAY_PUSH(&counted->levels);
    if (slot) {
        *slot = (struct gl_counted_level){image->target, image->level, gl_level_bytes(image)};
    }
}

/* Defines up to that many levels, on every face of a cube. */
static void define_chain(struct gl_counted *counted, const struct gl_level *base, GLsizei levels) {
    bool is_cube = base->target == GL_TEXTURE_CUBE_MAP ||
                   base->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES;
    for (GLenum face = 0; face < (is_cube ? CUBE_FACES : 1); face++) {
        struct gl_level image = *base;
        image.target = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : base->target;
        do {
            define_level(counted, &image);
        } while (gl_level_shrink(&image) && image.level < levels);
    }
}

static void count_write(struct gl_counted *counted) {
    counted->resource.frames_written += counted->written_in_frame != frame;
    counted->written_in_frame = frame;
}

void gl_object_memory_end_frame(void) {
    frame++;
}

static void sum_levels(struct gl_counted *counted) {
    uint64_t bytes = 0;
    bool is_unsized = false;
    ARRAY_FOR_EACH (each, &counted->levels) {
        bytes += (uint64_t)MAX_OF(each->bytes, 0);
        is_unsized |= each->bytes < 0;
    }
    set_size(&counted->resource, bytes, is_unsized);
}

struct gl_object_memory_change gl_object_memory_define_image(GLuint name,
                                                             const struct gl_level *image) {
    struct gl_object_memory_change change = {0};
    bool is_texture = image->target != GL_RENDERBUFFER;
    enum gl_object_kind kind = is_texture ? GL_OBJECT_TEXTURE : GL_OBJECT_RENDERBUFFER;
    struct gl_counted *counted = lock(kind, name, &change.is_new);
    if (!counted) {
        return change;
    }
    struct gl_level *base = &counted->resource.image;
    if (image->level == 0) {
        change.is_resized = base->width != image->width || base->height != image->height ||
                            base->internal_format != image->internal_format;
        *base = *image;
    }
    if (image->levels > 0) {
        counted->levels.count = 0;
        define_chain(counted, image, image->levels);
    } else {
        define_level(counted, image);
    }
    count_write(counted);
    sum_levels(counted);
    gl_record_unlock();
    note_origin(kind, name, change.is_new);
    if (is_texture && change.is_resized && gl_level_bytes(image) >= LARGE_IMAGE_BYTES) {
        note_definition(name);
    }
    return change;
}

void gl_object_memory_make_mipmaps(GLuint texture) {
    struct gl_counted *counted = lock(GL_OBJECT_TEXTURE, texture, NULL);
    if (!counted) {
        return;
    }
    if (counted->resource.image.width > 0 && counted->resource.image.levels == 0) {
        define_chain(counted, &counted->resource.image, INT32_MAX);
        sum_levels(counted);
    }
    gl_record_unlock();
}

void gl_object_memory_count_write(GLuint texture) {
    struct gl_counted *counted = lock(GL_OBJECT_TEXTURE, texture, NULL);
    if (counted) {
        count_write(counted);
        gl_record_unlock();
    }
}

void gl_object_memory_label(GLenum identifier, GLuint name, const char *label, GLsizei length) {
    enum gl_object_kind kind;
    struct gl_counted *counted =
        gl_object_kind_of_label(identifier, &kind) ? lock(kind, name, NULL) : NULL;
    if (counted) {
        const int size = sizeof counted->resource.label;
        text_format(counted->resource.label, size, "%.*s", text_length_within(length, size),
                    label ? label : "");
        gl_record_unlock();
    }
}

void gl_object_memory_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark) {
    struct gl_counted *counted = lock(kind, name, NULL);
    if (counted) {
        counted->resource.marks |= mark;
        gl_record_unlock();
    }
}

bool gl_object_memory_take_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark) {
    struct gl_counted *counted = lock(kind, name, NULL);
    if (!counted) {
        return false;
    }
    bool was_set = counted->resource.marks & mark;
    counted->resource.marks &= ~mark;
    gl_record_unlock();
    return was_set;
}

struct gl_resource gl_object_memory_find(enum gl_object_kind kind, GLuint name) {
    const struct gl_counted *counted = lock(kind, name, NULL);
    if (!counted) {
        return (struct gl_resource){kind, name};
    }
    struct gl_resource resource = counted->resource;
    gl_record_unlock();
    return resource;
}

size_t gl_object_memory_largest(struct gl_resource *largest, size_t max,
                                bool (*test)(const struct gl_resource *resource)) {
    if (!gl_current) {
        return 0;
    }
    size_t count = 0;
    pthread_mutex_lock(&gl_current->share_group->lock);
    const struct id_map *map = &gl_current->share_group->records;
    for (size_t slot = 0; slot < map->capacity; slot++) {
        const struct gl_record *record = map->slots[slot].value;
        const struct gl_resource *resource = record ? &record->counted.resource : NULL;
        size_t rank = count;
        while (resource && rank > 0 && largest[rank - 1].bytes < resource->bytes) {
            rank--;
        }
        if (resource && resource->bytes > 0 && rank < max && (!test || test(resource))) {
            count = MIN_OF(count + 1, max);
            memmove(&largest[rank + 1], &largest[rank], (count - rank - 1) * sizeof *largest);
            largest[rank] = *resource;
        }
    }
    gl_record_unlock();
    return count;
}

uint64_t gl_object_memory_count(enum gl_object_kind kind) {
    return totals[kind].count;
}

double gl_object_memory_bytes(enum gl_object_kind kind) {
    return totals[kind].unsized ? UNKNOWN : (double)totals[kind].bytes;
}

struct gl_resource_text gl_resource_describe(const struct gl_resource *resource) {
    struct gl_resource_text words = {0};
    const struct gl_level *image = &resource->image;
    text_format(words.name, sizeof words.name, "%s %u", gl_object_noun(resource->kind),
                resource->name);
    if (resource->label[0]) {
        text_format_more(words.name, sizeof words.name, " \"%s\"", resource->label);
    }
    if (image->width > 0) {
        text_format(words.format, sizeof words.format, "%d×%d", image->width, image->height);
        if (image->depth > 1) {
            text_format_more(words.format, sizeof words.format, "×%d", image->depth);
        }
        text_format_more(words.format, sizeof words.format, " %s",
                         gl_short_name(gl_format_name(image->internal_format)));
    }
    return words;
}
