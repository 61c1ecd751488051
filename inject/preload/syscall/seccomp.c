/* The ways to install a seccomp filter. What it forbids, vhud could learn only by being killed. */
#include "inject/preload/syscall/seccomp.h"

#include "base/sandbox.h"
#include "inject/preload/trampoline.h"
#include "inject/session/session.h"

#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define LIBRARY "libvhud.so"

/* The filter outlives an exec. In place, since setenv is not safe beside other threads. */
static void leave_preload_list(void) {
    char *list = getenv("LD_PRELOAD");
    for (char *name = list; name && (name = strstr(name, LIBRARY));) {
        char *end = name + strlen(LIBRARY);
        while (name > list && !strchr(": ", name[-1])) {
            name--;
        }
        memset(name, ' ', (size_t)(end - name));
    }
}

static void detach(void) {
    if (!sandbox_is_on()) {
        session_step_back();
        leave_preload_list();
        sandbox_enter();
    }
}

/* Libraries find out what the kernel can do with calls that are meant to fail. */
static void before_prctl(void *const *arguments) {
    if ((int)(intptr_t)arguments[0] == PR_SET_SECCOMP &&
        ((int)(intptr_t)arguments[1] == SECCOMP_MODE_STRICT || arguments[2])) {
        detach();
    }
}

static void before_seccomp(void *const *arguments) {
    unsigned operation = (unsigned)(uintptr_t)arguments[0];
    unsigned flags = (unsigned)(uintptr_t)arguments[1];
    if ((operation == SECCOMP_SET_MODE_STRICT && !flags) ||
        (operation == SECCOMP_SET_MODE_FILTER && arguments[2])) {
        detach();
    }
}

void seccomp_before_syscall(void *const *arguments) {
    int number = (int)(intptr_t)arguments[0];
    if (number == SYS_prctl) {
        before_prctl(arguments + 1);
    } else if (number == SYS_seccomp) {
        before_seccomp(arguments + 1);
    }
}

TRAMPOLINE(prctl, resolve_prctl);
#ifdef __i386__
/* Its name in an app with a 64-bit time_t. */
TRAMPOLINE(__prctl_time64, resolve_prctl);
#endif

void *resolve_prctl(void *const *arguments, const void *caller) {
    (void)caller;
    void *next = (void *)NEXT(prctl);
    before_prctl(arguments);
    return next;
}
