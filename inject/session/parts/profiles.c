#include "inject/session/parts/profiles.h"

static struct profile *latest;
static size_t cursor;

struct profile *profiles_latest(void) {
    return latest;
}

void profiles_keep(struct profile *profile) {
    profile_destroy(latest);
    latest = profile;
}

void profiles_begin_freeze(uint64_t frame) {
    if (latest && latest->frame != frame) {
        profiles_keep(NULL);
    }
    cursor = 0;
}

size_t profiles_cursor(void) {
    return cursor;
}

void profiles_set_cursor(size_t number) {
    cursor = number;
}
