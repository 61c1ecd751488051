#include "inject/control/viewers.h"

#include <stdatomic.h>
#include <stddef.h>

enum {
    MAX_VIEWERS = 16
};

static _Atomic uint64_t present[MAX_VIEWERS];
static uint64_t last_id;

static _Atomic uint64_t *find(uint64_t id) {
    for (size_t i = 0; i < MAX_VIEWERS; i++) {
        if (present[i] == id) {
            return &present[i];
        }
    }
    return NULL;
}

uint64_t viewers_add(void) {
    _Atomic uint64_t *slot = find(0);
    if (!slot) {
        return 0;
    }
    *slot = ++last_id;
    return last_id;
}

void viewers_remove(uint64_t id) {
    _Atomic uint64_t *slot = find(id);
    if (slot) {
        *slot = 0;
    }
}

bool viewers_is_present(uint64_t id) {
    return id && find(id);
}

void viewers_forget_all(void) {
    for (size_t i = 0; i < MAX_VIEWERS; i++) {
        present[i] = 0;
    }
}
