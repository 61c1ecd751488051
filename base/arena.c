#include "base/arena.h"

#include "base/number.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 64 * 1024
};

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t size;
    alignas(max_align_t) char data[];
};

void *arena_alloc(struct arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t block_size = MAX_OF(size, (size_t)BLOCK_BYTES);
        block = calloc(1, sizeof *block + block_size);
        if (!block) {
            return NULL;
        }
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
        arena->total_bytes += block_size;
    }
    void *memory = block->data + block->used;
    block->used += size;
    return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    if (copy && size > 0) {
        memcpy(copy, data, size);
    }
    return copy;
}

void arena_finish(struct arena *arena) {
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->total_bytes = 0;
}
