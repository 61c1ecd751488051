#include "profiler/recording/names.h"

#include "base/array.h"
#include "base/id_map.h"
#include "base/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct name {
    uint32_t number;
    char text[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map by_hash;
static ARRAY(struct name *) names;

static struct name *add(uint64_t hash, const char *text, size_t length) {
    struct name *name = names.count < MAX_NAMES ? calloc(1, sizeof *name + length + 1) : NULL;
    struct name **slot = name ? ARRAY_PUSH(&names) : NULL;
    if (!slot || !id_map_put(&by_hash, hash, name)) {
        names.count -= slot != NULL;
        free(name);
        return NULL;
    }
    name->number = (uint32_t)names.count;
    memcpy(name->text, text, length);
    *slot = name;
    if (names.count == MAX_NAMES) {
        log_debug(LOG_APP, "it has used %d names, so recordings leave out any more", MAX_NAMES);
    }
    return name;
}

uint32_t names_number(const char *text, int length) {
    size_t size = text ? strnlen(text, (size_t)text_length_within(length, NAME_MAX_BYTES)) : 0;
    if (size == 0) {
        return 0;
    }
    uint64_t hash = id_hash(0, text, size);
    pthread_mutex_lock(&lock);
    const struct name *name = id_map_get(&by_hash, hash);
    name = name ? name : add(hash, text, size);
    pthread_mutex_unlock(&lock);
    return name ? name->number : 0;
}

uint32_t names_write(struct entries *entries, uint32_t count) {
    pthread_mutex_lock(&lock);
    for (; count < names.count; count++) {
        entries_put(entries, names.items[count]->number);
        entries_put_text(entries, names.items[count]->text);
        entries_close(entries, ENTRY_NAME);
    }
    pthread_mutex_unlock(&lock);
    return count;
}
