#include "base/fork.h"

#include "base/sandbox.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_RESETS = 64
};

typedef void reset_function(void);

static reset_function *_Atomic resets[MAX_RESETS];
static unsigned generation;

/* The process that the state belongs to. While it is 0 there is none, and any child may start. */
static _Atomic pid_t owner;

static void note_owner(void) {
    owner = sandbox_is_on() ? 0 : getpid();
}

static void run_resets(void) {
    generation++;
    if (owner) {
        note_owner();
    }
    for (size_t i = 0; i < MAX_RESETS && resets[i]; i++) {
        reset_function *reset = resets[i];
        reset();
    }
}

/* At load, since pthread_atfork takes a lock and may allocate. */
__attribute__((constructor)) static void register_handler(void) {
    pthread_atfork(NULL, NULL, run_resets);
}

void fork_add_hook_reset(void (*reset)(void)) {
    for (size_t i = 0; i < MAX_RESETS; i++) {
        reset_function *found = resets[i];
        if (!found && atomic_compare_exchange_strong(&resets[i], &found, reset)) {
            return;
        }
        if (found == reset) {
            return;
        }
    }
    assert(!"MAX_RESETS is too small");
}

void fork_add_reset(void (*reset)(void)) {
    if (!owner) {
        note_owner();
    }
    fork_add_hook_reset(reset);
}

unsigned fork_generation(void) {
    return generation;
}

bool fork_skipped_resets(void) {
    return owner && owner != getpid();
}
