/* syscall(). Its arguments are variadic, so those that vhud does not hook pass by untouched. */
#include "inject/preload/clock/syscalls.h"
#include "inject/preload/syscall/seccomp.h"
#include "inject/preload/trampoline.h"

#include <unistd.h>

TRAMPOLINE(syscall, resolve_syscall);

void *resolve_syscall(void *const *arguments, const void *caller) {
    (void)caller;
    seccomp_before_syscall(arguments);
    void *hook = syscalls_find_clock_hook(arguments);
    return hook ? hook : (void *)NEXT(syscall);
}
