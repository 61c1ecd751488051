/* syscall(). Its arguments are variadic, so those that vhud has no stake in pass by untouched. */
#include "inject/hooks/clock/syscalls.h"
#include "inject/hooks/seccomp.h"
#include "inject/hooks/trampoline.h"

#include <unistd.h>

TRAMPOLINE(syscall, route_syscall);

void *route_syscall(void *const *arguments, const void *caller) {
    (void)caller;
    seccomp_before_syscall(arguments);
    void *hook = syscalls_find_clock_hook(arguments);
    return hook ? hook : (void *)NEXT(syscall);
}
