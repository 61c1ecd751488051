/* A hash map from 64-bit ids to pointers. A zeroed map is empty and ready for use. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct id_map {
    struct id_map_slot {
        uint64_t id;
        void *value; /* NULL marks a free slot */
    } * slots;
    size_t capacity;
    size_t count;
};

void *id_map_get(const struct id_map *map, uint64_t id);
bool id_map_put(struct id_map *map, uint64_t id, void *value);

/* The value, or else a new one of `size` zeroed bytes, to be freed. NULL without memory. */
void *id_map_get_or_add(struct id_map *map, uint64_t id, size_t size, bool *is_new);

/* Returns the value that was removed, if any. */
void *id_map_remove(struct id_map *map, uint64_t id);

/* `release` may be NULL. */
void id_map_finish(struct id_map *map, void (*release)(void *value));

/* Folds bytes into a running hash, for ids made of several values. */
uint64_t id_hash(uint64_t hash, const void *data, size_t size);
