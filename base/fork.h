/*
 * A forked child has none of vhud's threads, inherits the locks that they held, and shares its
 * parent's files and connections. Each module puts its own state right in a reset.
 */
#pragma once

#include <stdbool.h>

/*
 * Call it before making the state that `reset` undoes. Adding a reset again does nothing, and it is
 * safe on any thread and in a signal handler. The resets run in the child, in the order added,
 * before fork() returns. They must be async-signal-safe, and may run under a seccomp filter.
 */
void fork_add_reset(void (*reset)(void));

/*
 * The same for a hook that runs in any process, even one that never renders. It makes no system
 * call, and so does not note the process for fork_skipped_resets.
 */
void fork_add_hook_reset(void (*reset)(void));

/*
 * Changes in each child. An object that no reset can reach notes it, to tell that it is inherited.
 */
unsigned fork_generation(void);

/*
 * vfork, _Fork and a raw clone run no fork handlers, and the child of vfork shares its parent's
 * memory. Such a child can still exit or install a seccomp filter, so code on those paths asks
 * this, and leaves the parent's state alone. It costs a system call.
 */
bool fork_skipped_resets(void);
