#include "inject/input/server_grabs.h"

#include "base/fork.h"
#include "base/log.h"

#include <stdatomic.h>

enum {
    /* Only one connection can hold a server. Any others are waiting for it, or use another. */
    MAX_GRABS = 8,
};

/* Each is a descriptor plus 1, or 0 for a free slot. */
static atomic_int grabs[MAX_GRABS];

static void reset_after_fork(void) {
    server_grabs_remove(-1);
}

void server_grabs_add(int fd) {
    if (fd < 0) {
        return;
    }
    fork_add_hook_reset(reset_after_fork);
    log_debug(LOG_APP, "it has grabbed the X server, so the hotkeys wait");
    for (int i = 0; i < MAX_GRABS; i++) {
        int found = 0;
        if (atomic_compare_exchange_strong(&grabs[i], &found, fd + 1) || found == fd + 1) {
            return;
        }
    }
}

void server_grabs_remove(int fd) {
    for (int i = 0; i < MAX_GRABS; i++) {
        if (fd < 0 || grabs[i] == fd + 1) {
            grabs[i] = 0;
        }
    }
}

bool server_grabs_exist(void) {
    for (int i = 0; i < MAX_GRABS; i++) {
        if (grabs[i]) {
            return true;
        }
    }
    return false;
}
