/*
 * The one record that vhud keeps of each GL object, behind gl/object_memory.h and gl/track.h.
 *
 * Its two parts come and go separately. The counted part follows the calls that the app makes. The
 * tracked part follows the driver, which also sees vhud's copies, the calls of a replay, and
 * deletes that a capture has put off.
 */
#pragma once

#include "gl/object_memory.h"
#include "gl/track.h"

enum gl_record_part {
    GL_RECORD_COUNTED = 1 << 0,
    GL_RECORD_TRACKED = 1 << 1,
};

struct gl_counted {
    struct gl_resource resource;
    bool was_sized;
    unsigned written_in_frame;
    struct gl_indices *indices; /* these two are a buffer's; see gl/restart.h */
    bool is_written_by_gpu;
    ARRAY(struct gl_counted_level {
        GLenum target;
        GLint level;
        int64_t bytes;
    })
    levels;
};

struct gl_tracked_program {
    struct gl_program_sources sources;
    enum variant_refusal missing; /* why it has none */
    struct digest binary;
    gl_source_finder *find; /* until the binary's sources have been looked for */
};

struct gl_tracked {
    struct gl_texture_layout texture;
    char *shadow;
    size_t shadow_size;
    const void *mapping;
    size_t mapped_offset;
    size_t mapped_size;
    struct gl_tracked_program program;
    unsigned link_number;
    char *compiled_source; /* of a shader that has been given other text since */
    bool has_views;        /* of a framebuffer; see gl/multiview.h */
};

/* A part that is absent is zeroed. */
struct gl_record {
    unsigned parts;
    struct gl_counted counted;
    struct gl_tracked tracked;
};

/*
 * The record with the share group locked, or NULL with nothing locked if it lacks that part. Where
 * `is_new` is given, a missing part is added. `name` is wide enough for a GLsync.
 */
struct gl_record *gl_record_lock(enum gl_object_kind kind, uint64_t name, enum gl_record_part part,
                                 bool *is_new);
void gl_record_unlock(void);

/* A second record, while the first is locked. NULL for none. */
struct gl_record *gl_record_find_locked(enum gl_object_kind kind, uint64_t name);

/* As gl_record_lock, for the tracked part. */
struct gl_tracked *gl_tracked_lock(struct gl_object object, bool create);

/* False if there was no such part. The record goes with its last one. */
bool gl_record_drop(enum gl_object_kind kind, uint64_t name, enum gl_record_part part);

/* For a record whose context is gone. */
void gl_record_free(void *record);
