/*
 * A bounded folder of entries that only this user can read. Any number of threads and processes may
 * share it with no lock: an entry appears whole or not at all, and a damaged one reads as missing.
 */
#pragma once

#include "base/digest.h"
#include "base/error.h"

#include <limits.h>
#include <stdatomic.h>

struct disk_cache {
    char folder[PATH_MAX]; /* "" for a cache that holds nothing */
    uint64_t max_bytes;
    _Atomic(uint32_t) blocks_before_trim;
};

/* The folder is vhud/`name` in XDG_CACHE_HOME, or else in ~/.cache. Makes no system call. */
void disk_cache_init(struct disk_cache *cache, const char *name, uint64_t max_bytes);

/*
 * Replaces any entry of that key, and deletes those used longest ago if the cache is full. An entry
 * may take a sixteenth of the cache.
 */
bool disk_cache_put(struct disk_cache *cache, struct digest key, const struct text *contents,
                    struct error *error);

/* `contents` stays empty if there is no sound entry. */
bool disk_cache_get(const struct disk_cache *cache, struct digest key, struct text *contents);
