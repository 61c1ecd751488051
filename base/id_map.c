#include "base/id_map.h"

#include <stdlib.h>

static size_t home_slot(const struct id_map *map, uint64_t id) {
    return (size_t)((id * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (map->capacity - 1);
}

static size_t find_slot(const struct id_map *map, uint64_t id) {
    size_t slot = home_slot(map, id);
    while (map->slots[slot].value && map->slots[slot].id != id) {
        slot = (slot + 1) & (map->capacity - 1);
    }
    return slot;
}

static bool grow(struct id_map *map) {
    struct id_map bigger = {.capacity = map->capacity ? map->capacity * 2 : 16};
    bigger.slots = calloc(bigger.capacity, sizeof *bigger.slots);
    if (!bigger.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value) {
            bigger.slots[find_slot(&bigger, map->slots[i].id)] = map->slots[i];
        }
    }
    free(map->slots);
    map->slots = bigger.slots;
    map->capacity = bigger.capacity;
    return true;
}

void *id_map_get(const struct id_map *map, uint64_t id) {
    return map->count ? map->slots[find_slot(map, id)].value : NULL;
}

bool id_map_put(struct id_map *map, uint64_t id, void *value) {
    if (map->count * 2 >= map->capacity && !grow(map)) {
        return false;
    }
    struct id_map_slot *slot = &map->slots[find_slot(map, id)];
    map->count += !slot->value;
    *slot = (struct id_map_slot){id, value};
    return true;
}

void *id_map_get_or_add(struct id_map *map, uint64_t id, size_t size, bool *is_new) {
    void *value = id_map_get(map, id);
    *is_new = false;
    if (value) {
        return value;
    }
    value = calloc(1, size);
    if (!value || !id_map_put(map, id, value)) {
        free(value);
        return NULL;
    }
    *is_new = true;
    return value;
}

void *id_map_remove(struct id_map *map, uint64_t id) {
    void *value = id_map_get(map, id);
    if (!value) {
        return NULL;
    }
    size_t mask = map->capacity - 1;
    size_t slot = find_slot(map, id);
    map->slots[slot].value = NULL;
    map->count--;
    /* Later entries of the run may have been pushed past the gap, so place them again. */
    for (slot = (slot + 1) & mask; map->slots[slot].value; slot = (slot + 1) & mask) {
        struct id_map_slot moved = map->slots[slot];
        map->slots[slot].value = NULL;
        map->slots[find_slot(map, moved.id)] = moved;
    }
    return value;
}

void id_map_finish(struct id_map *map, void (*release)(void *value)) {
    for (size_t i = 0; release && i < map->capacity; i++) {
        if (map->slots[i].value) {
            release(map->slots[i].value);
        }
    }
    free(map->slots);
    *map = (struct id_map){0};
}

uint64_t id_hash(uint64_t hash, const void *data, size_t size) {
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i] ^ 0x100) * UINT64_C(0x100000001b3);
    }
    return hash;
}
