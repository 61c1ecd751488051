#include "stacks/unwinder.h"

#include "base/array.h"
#include "base/descriptor.h"
#include "base/elf_object.h"
#include "base/symbol.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

#define LIBUNWIND "libunwind.so.8"

typedef int trace_function(void **pcs, int max);

static _Atomic(trace_function *) trace;
static const char *name;

/*
 * libunwind tests an address by writing from it into a pipe, which it keeps for good. In an app
 * that closes every descriptor it would go on to read, write and close the app's own files. So its
 * calls are pointed at these three, and it opens a new pipe when a read fails.
 */
static struct descriptor pipe_ends[2];

static int open_own_pipe(int fds[2], int flags) {
    if (pipe2(fds, flags) != 0) {
        fds[0] = -1;
        fds[1] = -1;
        return -1;
    }
    for (size_t end = 0; end < 2; end++) {
        descriptor_adopt(&pipe_ends[end], fds[end]);
        fds[end] = pipe_ends[end].fd;
    }
    return 0;
}

static ssize_t read_if_ours(int fd, void *buffer, size_t size) {
    bool is_pipe = pipe_ends[0].is_open && fd == pipe_ends[0].fd;
    if (is_pipe && !(descriptor_is_ours(&pipe_ends[0]) && descriptor_is_ours(&pipe_ends[1]))) {
        errno = EBADF;
        return -1;
    }
    return read(fd, buffer, size);
}

static int close_if_ours(int fd) {
    for (size_t end = 0; end < 2; end++) {
        if (pipe_ends[end].is_open && fd == pipe_ends[end].fd) {
            descriptor_close(&pipe_ends[end]);
            return 0;
        }
    }
    return close(fd);
}

static bool is_libunwind(const struct elf_object *object, void *unused) {
    (void)unused;
    return elf_has_name(object, LIBUNWIND);
}

static bool rebind_if_libunwind(const struct elf_object *object, void *unused) {
    if (is_libunwind(object, unused)) {
        elf_redirect(object, "pipe2", open_own_pipe);
        elf_redirect(object, "read", read_if_ours);
        elf_redirect(object, "close", close_if_ours);
    }
    return false;
}

/*
 * An app that has loaded libunwind keeps it to itself, since its pipe may be open already. And
 * libunwind takes a lock at the very end of each thread, where ThreadSanitizer crashes.
 */
static bool may_use_libunwind(void) {
    return !elf_for_each_object(is_libunwind, NULL) && !symbol_first("__tsan_init");
}

static void load(void) {
    trace_function *found = NULL;
    struct symbol_slot slot = {"unw_backtrace", (void *)&found};
    if (may_use_libunwind() && symbol_load_library(LIBUNWIND, &slot, 1, &(struct error){0})) {
        elf_for_each_object(rebind_if_libunwind, NULL);
        name = "libunwind";
    } else {
        found = backtrace;
        name = "glibc";
    }
    /* Each sets itself up in its first call. */
    void *pcs[2];
    found(pcs, COUNT_OF(pcs));
    trace = found;
}

const char *unwinder_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return name;
}

size_t unwinder_trace(uintptr_t pcs[UNWINDER_MAX_DEPTH]) {
    void *returns[UNWINDER_MAX_DEPTH];
    trace_function *function = trace;
    int found = function ? function(returns, UNWINDER_MAX_DEPTH) : 0;
    size_t count = 0;
    /* The first is this function's, or else a sanitizer's that stands in for the unwinder. */
    for (int i = 1; i < found && returns[i]; i++) {
        pcs[count++] = (uintptr_t)returns[i] - 1;
    }
    return count;
}
