/* Many allocations that are freed together. A zeroed arena is ready for use. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *newest;
    size_t total_bytes;
};

/* Zeroed memory, aligned for any type, or NULL. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
void arena_finish(struct arena *arena);
