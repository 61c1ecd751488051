/* The ways in which an app ends. */
#include "base/sandbox.h"
#include "base/thread.h"
#include "inject/preload/export.h"
#include "inject/process/quitting.h"
#include "inject/session/ending.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* What a C++ thread_local object's destructor is registered with. */
int register_thread_destructor(void (*destructor)(void *), void *object,
                               void *library) __asm__("__cxa_thread_atexit_impl");

static __typeof__(_Exit) *find_immediate_exit(void) {
    return NEXT(_Exit);
}

/* Shells end without running destructors, and vhud must still report and finish its files. */
_Noreturn static void hook_immediate_exit(int status) {
    if (!sandbox_is_on()) {
        status = ending_exit_at_once(quitting_before_immediate_exit(status));
    }
    find_immediate_exit()(status);
    __builtin_unreachable();
}
EXPORT_AS(_exit, hook_immediate_exit);
EXPORT_AS(_Exit, hook_immediate_exit);

_Noreturn static void hook_exit(int status) {
    if (!sandbox_is_on()) {
        ending_before_exit();
        quitting_before_exit(status);
    }
    NEXT(exit)(status);
    __builtin_unreachable();
}
EXPORT_AS(exit, hook_exit);

static void note_return_from_main(void *unused) {
    (void)unused;
    if (!sandbox_is_on()) {
        ending_before_exit();
        quitting_before_exit(0);
    }
}

/*
 * A return from main() passes no hook, but destroys that thread's objects before any handler runs.
 */
__attribute__((constructor)) static void watch_exits(void) {
    static char in_this_library;
    int app_errno = errno;
    /* A lookup is unsafe in a signal handler and after vfork. */
    find_immediate_exit();
    if (thread_own_id() == getpid()) {
        register_thread_destructor(note_return_from_main, NULL, &in_this_library);
    }
    errno = app_errno;
}
