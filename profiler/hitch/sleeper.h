/* What another thread of this process is asleep in, as /proc tells it. The thread notices nothing.
 */
#pragma once

#include "profiler/hitch/hitch.h"
#include "stacks/remote_unwinder.h"

#include <sys/types.h>

enum {
    SLEEPER_STACK_BYTES = 32 << 10
};

struct sleeper {
    enum activity activity;
    const char *call; /* the system call's name, or "" */
    struct thread_state state;
    char stack[SLEEPER_STACK_BYTES];
};

/* False if the thread runs, wakes meanwhile, or cannot be looked at. */
bool sleeper_read(pid_t thread, struct sleeper *sleeper);

/* Whether the kernel tells this at all. */
bool sleeper_is_supported(void);
