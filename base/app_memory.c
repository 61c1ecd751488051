#include "base/app_memory.h"

#include "base/number.h"
#include "base/sandbox.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096
};

/* The kernel reads the mask before it rejects the action. Unlike msync, this sees guard pages. */
static bool is_readable(uintptr_t page) {
    const int no_action = -1;
    int app_errno = errno;
    syscall(SYS_rt_sigprocmask, no_action, page, NULL, _NSIG / 8);
    bool has_faulted = errno == EFAULT;
    errno = app_errno;
    return page && !has_faulted;
}

size_t app_memory_readable_bytes(const void *start, size_t size) {
    if (!sandbox_keep_out()) {
        return 0;
    }
    size_t readable = 0;
    while (readable < size) {
        uintptr_t address = (uintptr_t)start + readable;
        if (!is_readable(address - address % SMALLEST_PAGE)) {
            break;
        }
        readable += SMALLEST_PAGE - address % SMALLEST_PAGE;
    }
    sandbox_let_in();
    return MIN_OF(readable, size);
}
