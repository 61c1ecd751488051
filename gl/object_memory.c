#include "gl/object_memory.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    CUBE_FACES = 6
};

struct entry {
    struct gl_resource held;
    bool was_sized;
    unsigned written_in_frame;
    ARRAY(struct part {
        GLenum target;
        GLint level;
        int64_t bytes;
    })
    parts;
};

static struct {
    _Atomic uint64_t count;
    _Atomic uint64_t bytes;
    _Atomic uint64_t unsized;
} totals[GL_OBJECT_KIND_COUNT];

static atomic_uint frame = 1;

static struct id_map *map_of(enum gl_object_kind kind) {
    return gl_object_is_shared(kind) ? &gl_current->share_group->object_memory
                                     : &gl_current->object_memory;
}

static uint64_t id_of(enum gl_object_kind kind, uint64_t name) {
    return (uint64_t)kind << 60 ^ name;
}

static void unlock(void) {
    pthread_mutex_unlock(&gl_current->share_group->lock);
}

/* The entry with the share group locked, or NULL. With `is_new`, one is made if need be. */
static struct entry *lock(enum gl_object_kind kind, uint64_t name, bool *is_new) {
    if (!gl_current || (!name && kind != GL_OBJECT_TEXTURE)) {
        return NULL;
    }
    pthread_mutex_lock(&gl_current->share_group->lock);
    struct entry *entry =
        is_new ? id_map_get_or_add(map_of(kind), id_of(kind, name), sizeof *entry, is_new)
               : id_map_get(map_of(kind), id_of(kind, name));
    if (!entry) {
        unlock();
    } else if (is_new && *is_new) {
        entry->held = (struct gl_resource){kind, (GLuint)name};
        totals[kind].count++;
    }
    return entry;
}

static void set_size(struct gl_resource *held, uint64_t bytes, bool is_unsized) {
    bool was_unsized = held->marks & GL_MARK_UNSIZED;
    if (bytes != held->bytes || is_unsized != was_unsized) {
        totals[held->kind].bytes += bytes - held->bytes;
        totals[held->kind].unsized += (uint64_t)is_unsized - was_unsized;
        held->bytes = bytes;
        held->marks ^= is_unsized != was_unsized ? GL_MARK_UNSIZED : 0;
    }
}

void gl_object_memory_release(void *data) {
    struct entry *entry = data;
    set_size(&entry->held, 0, false);
    totals[entry->held.kind].count--;
    ARRAY_FINISH(&entry->parts);
    free(entry);
}

bool gl_object_memory_add(enum gl_object_kind kind, uint64_t name) {
    bool is_new = false;
    if (name && lock(kind, name, &is_new)) {
        unlock();
    }
    return is_new;
}

bool gl_object_memory_remove(enum gl_object_kind kind, uint64_t name) {
    if (!name || !lock(kind, name, NULL)) {
        return false;
    }
    gl_object_memory_release(id_map_remove(map_of(kind), id_of(kind, name)));
    unlock();
    return true;
}

bool gl_object_memory_has(enum gl_object_kind kind, GLuint name) {
    if (!lock(kind, name, NULL)) {
        return false;
    }
    unlock();
    return true;
}

struct gl_object_memory_change gl_object_memory_define_buffer(GLuint name, uint64_t bytes) {
    struct gl_object_memory_change change = {0};
    struct entry *entry = lock(GL_OBJECT_BUFFER, name, &change.is_new);
    if (entry) {
        change.is_reshaped = bytes > 0 && !entry->was_sized;
        entry->was_sized |= bytes > 0;
        set_size(&entry->held, bytes, false);
        unlock();
    }
    return change;
}

static void define_part(struct entry *entry, const struct gl_image *image) {
    struct part *slot = NULL;
    ARRAY_FOR_EACH (part, &entry->parts) {
        slot = part->target == image->target && part->level == image->level ? part : slot;
    }
    slot = slot ? slot : ARRAY_PUSH(&entry->parts);
    if (slot) {
        *slot = (struct part){image->target, image->level, gl_image_bytes(image)};
    }
}

/* Every face of a cube, and up to that many levels. */
static void define_chain(struct entry *entry, const struct gl_image *base, GLsizei levels) {
    bool is_cube = base->target == GL_TEXTURE_CUBE_MAP ||
                   base->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES;
    for (GLenum face = 0; face < (is_cube ? CUBE_FACES : 1); face++) {
        struct gl_image image = *base;
        image.target = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : base->target;
        do {
            define_part(entry, &image);
        } while (gl_image_shrink(&image) && image.level < levels);
    }
}

static void count_write(struct entry *entry) {
    entry->held.frames_written += entry->written_in_frame != frame;
    entry->written_in_frame = frame;
}

void gl_object_memory_end_frame(void) {
    frame++;
}

static void add_parts_up(struct entry *entry) {
    uint64_t bytes = 0;
    bool is_unsized = false;
    ARRAY_FOR_EACH (part, &entry->parts) {
        bytes += (uint64_t)MAX_OF(part->bytes, 0);
        is_unsized |= part->bytes < 0;
    }
    set_size(&entry->held, bytes, is_unsized);
}

struct gl_object_memory_change gl_object_memory_define_image(GLuint name,
                                                             const struct gl_image *image) {
    struct gl_object_memory_change change = {0};
    bool is_texture = image->target != GL_RENDERBUFFER;
    struct entry *entry =
        lock(is_texture ? GL_OBJECT_TEXTURE : GL_OBJECT_RENDERBUFFER, name, &change.is_new);
    if (!entry) {
        return change;
    }
    struct gl_image *base = &entry->held.image;
    if (image->level == 0) {
        change.is_reshaped = base->width != image->width || base->height != image->height ||
                             base->internal_format != image->internal_format;
        *base = *image;
    }
    if (image->levels > 0) {
        entry->parts.count = 0;
        define_chain(entry, image, image->levels);
    } else {
        define_part(entry, image);
    }
    count_write(entry);
    add_parts_up(entry);
    unlock();
    return change;
}

void gl_object_memory_make_mipmaps(GLuint texture) {
    struct entry *entry = lock(GL_OBJECT_TEXTURE, texture, NULL);
    if (!entry) {
        return;
    }
    if (entry->held.image.width > 0 && entry->held.image.levels == 0) {
        define_chain(entry, &entry->held.image, INT32_MAX);
        add_parts_up(entry);
    }
    unlock();
}

void gl_object_memory_count_write(GLuint texture) {
    struct entry *entry = lock(GL_OBJECT_TEXTURE, texture, NULL);
    if (entry) {
        count_write(entry);
        unlock();
    }
}

void gl_object_memory_label(GLenum identifier, GLuint name, const char *label, GLsizei length) {
    enum gl_object_kind kind;
    struct entry *entry =
        gl_object_kind_of_label(identifier, &kind) ? lock(kind, name, NULL) : NULL;
    if (entry) {
        const int size = sizeof entry->held.label;
        text_format(entry->held.label, size, "%.*s", text_length_within(length, size),
                    label ? label : "");
        unlock();
    }
}

void gl_object_memory_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark) {
    struct entry *entry = lock(kind, name, NULL);
    if (entry) {
        entry->held.marks |= mark;
        unlock();
    }
}

bool gl_object_memory_take_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark) {
    struct entry *entry = lock(kind, name, NULL);
    if (!entry) {
        return false;
    }
    bool was_set = entry->held.marks & mark;
    entry->held.marks &= ~mark;
    unlock();
    return was_set;
}

struct gl_resource gl_object_memory_find(enum gl_object_kind kind, GLuint name) {
    const struct entry *entry = lock(kind, name, NULL);
    if (!entry) {
        return (struct gl_resource){kind, name};
    }
    struct gl_resource held = entry->held;
    unlock();
    return held;
}

size_t gl_object_memory_largest(struct gl_resource *largest, size_t max,
                                bool (*test)(const struct gl_resource *held)) {
    if (!gl_current) {
        return 0;
    }
    size_t count = 0;
    pthread_mutex_lock(&gl_current->share_group->lock);
    const struct id_map *map = &gl_current->share_group->object_memory;
    for (size_t slot = 0; slot < map->capacity; slot++) {
        const struct gl_resource *held = map->slots[slot].value;
        size_t place = count;
        while (held && place > 0 && largest[place - 1].bytes < held->bytes) {
            place--;
        }
        if (held && held->bytes > 0 && place < max && (!test || test(held))) {
            count = MIN_OF(count + 1, max);
            memmove(&largest[place + 1], &largest[place], (count - place - 1) * sizeof *largest);
            largest[place] = *held;
        }
    }
    unlock();
    return count;
}

uint64_t gl_object_memory_count(enum gl_object_kind kind) {
    return totals[kind].count;
}

double gl_object_memory_bytes(enum gl_object_kind kind) {
    return totals[kind].unsized ? UNKNOWN : (double)totals[kind].bytes;
}

struct gl_resource_words gl_resource_describe(const struct gl_resource *held) {
    struct gl_resource_words words = {0};
    const struct gl_image *image = &held->image;
    text_format(words.name, sizeof words.name, "%s %u", gl_object_noun(held->kind), held->name);
    if (held->label[0]) {
        text_format_more(words.name, sizeof words.name, " \"%s\"", held->label);
    }
    if (image->width > 0) {
        text_format(words.shape, sizeof words.shape, "%d×%d", image->width, image->height);
        if (image->depth > 1) {
            text_format_more(words.shape, sizeof words.shape, "×%d", image->depth);
        }
        text_format_more(words.shape, sizeof words.shape, " %s",
                         gl_short_name(gl_format_name(image->internal_format)));
    }
    return words;
}
