/* The store behind gl/track.h: one entry an object, in its share group. */
#pragma once

#include "gl/track.h"

struct gl_tracked {
    struct gl_texture_layout texture;
    char *shadow;
    size_t shadow_size;
    const void *mapping;
    size_t mapped_offset;
    size_t mapped_size;
    char *sources[COUNT_OF(gl_shader_stages)];
    bool only_reads;
};

/* The object's entry with its share group locked, or NULL with nothing locked. */
struct gl_tracked *gl_tracked_lock(struct gl_object object, bool create);
void gl_tracked_unlock(void);
