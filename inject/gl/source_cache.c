#include "inject/gl/source_cache.h"

#include "base/disk_cache.h"
#include "base/guest.h"
#include "base/log.h"
#include "base/own_time.h"
#include "base/sandbox.h"
#include "inject/session/session.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HELD_BYTES = 16 << 20
};

/* The list only grows, so that it needs no lock that a fork could leave taken. */
struct held {
    const struct held *next;
    struct digest binary;
    size_t size;
    char packed[];
};

static _Atomic(const struct held *) newest_held;
static atomic_size_t held_bytes;
static struct disk_cache disk;

static const struct held *find_held(struct digest binary) {
    const struct held *held = newest_held;
    while (held && !digest_equal(held->binary, binary)) {
        held = held->next;
    }
    return held;
}

static void hold(struct digest binary, const struct text *packed) {
    size_t size = sizeof(struct held) + packed->length;
    bool is_wanted = !find_held(binary) && held_bytes + size <= MAX_HELD_BYTES;
    struct held *held = is_wanted ? malloc(size) : NULL;
    if (!held) {
        return;
    }
    held_bytes += size;
    *held = (struct held){newest_held, binary, packed->length};
    memcpy(held->packed, packed->data, packed->length);
    while (!atomic_compare_exchange_weak(&newest_held, &held->next, held)) {
    }
}

static void set_up_disk(void) {
    disk_cache_init(&disk, "program-sources",
                    (uint64_t)(session_settings()->source_cache_mib * (1 << 20)));
}

struct access {
    struct digest binary;
    const struct text *to_put; /* NULL to get */
    struct text *got;
    bool is_done;
};

static void access_disk(void *data) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct access *access = data;
    struct error error;
    pthread_once(&once, set_up_disk);
    if (disk.max_bytes == 0) {
        return;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_FILE);
    access->is_done = access->to_put ? disk_cache_put(&disk, access->binary, access->to_put, &error)
                                     : disk_cache_get(&disk, access->binary, access->got);
    if (access->to_put && !access->is_done) {
        log_debug(LOG_VHUD, "a program's sources are kept for this launch only: %s", error.text);
    }
    own_time_end(span);
}

void source_cache_put(struct digest binary, const struct text *packed) {
    if (!sandbox_keep_out()) {
        return;
    }
    struct access access = {binary, .to_put = packed};
    guest_run(access_disk, &access);
    if (!access.is_done) {
        hold(binary, packed);
    }
    sandbox_let_in();
}

bool source_cache_get(struct digest binary, struct text *packed) {
    if (!sandbox_keep_out()) {
        return false;
    }
    struct access access = {binary, .got = packed};
    const struct held *held = find_held(binary);
    if (held) {
        text_append_bytes(packed, held->packed, held->size);
    } else {
        guest_run(access_disk, &access);
    }
    sandbox_let_in();
    return held ? !packed->failed : access.is_done;
}
