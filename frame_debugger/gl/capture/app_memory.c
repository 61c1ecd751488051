/*
 * Copying the app's memory. A call may name more of it than exists, where the driver rejects the
 * call or reads only a part, as with too high a count for a uniform array.
 */
#include "base/number.h"
#include "frame_debugger/gl/capture/state.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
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

size_t capture_readable_bytes(const void *start, size_t size) {
    size_t readable = 0;
    while (readable < size) {
        uintptr_t address = (uintptr_t)start + readable;
        if (!is_readable(address - address % SMALLEST_PAGE)) {
            break;
        }
        readable += SMALLEST_PAGE - address % SMALLEST_PAGE;
    }
    return MIN_OF(readable, size);
}

/* The size goes before the copy; see frame_copy_size. */
static const void *copy(const void *data, int64_t size, bool is_padded) {
    const size_t header = _Alignof(max_align_t);
    if (!current_capture || !data || size < 0) {
        return NULL;
    }
    size_t wanted = (size_t)MIN_OF((uint64_t)size, SIZE_MAX / 2);
    size_t readable = capture_readable_bytes(data, wanted);
    size_t kept = is_padded ? wanted : readable;
    char *memory = capture_alloc(header + kept);
    if (!memory) {
        return NULL;
    }
    ((size_t *)(memory + header))[-1] = kept;
    return memcpy(memory + header, data, readable);
}

const void *capture_copy(const void *data, int64_t size) {
    return copy(data, size, false);
}

const void *capture_copy_padded(const void *data, int64_t size) {
    return copy(data, size, true);
}
