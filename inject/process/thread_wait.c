#include "inject/process/thread_wait.h"

#include "base/file.h"
#include "base/thread.h"

#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    MUTEX_CONTENDED = 2 /* the value that glibc's mutex is waited on with */
};

/* Through the kernel, since the word may be no mutex's, or its memory may be gone by now. */
static pid_t read_owner(pthread_mutex_t *mutex) {
    pid_t owner = 0;
    process_vm_readv(getpid(), &(struct iovec){&owner, sizeof owner}, 1,
                     &(struct iovec){&mutex->__data.__owner, sizeof owner}, 1, 0);
    return owner;
}

/* The line holds the call's number and then its arguments, or else a word. */
struct thread_wait thread_wait_read(pid_t thread) {
    char path[48];
    char line[192];
    file_read_start(text_format(path, sizeof path, "/proc/self/task/%d/syscall", thread), line,
                    sizeof line);
    char *cursor;
    if (strtol(line, &cursor, 10) != SYS_futex) {
        return (struct thread_wait){0};
    }
    struct thread_wait wait = {.futex = (uintptr_t)strtoull(cursor, &cursor, 16)};
    int operation = (int)strtoull(cursor, &cursor, 16);
    pid_t value = (pid_t)strtoull(cursor, &cursor, 16);
    if (operation == FUTEX_WAIT_PRIVATE && value == MUTEX_CONTENDED) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): /proc gives the address as text. */
        wait.mutex = (pthread_mutex_t *)wait.futex;
        wait.mutex_owner = read_owner(wait.mutex);
    } else if (!(operation & FUTEX_PRIVATE_FLAG) && value > 0 && thread_exists(value)) {
        /* A join waits for the kernel to clear the word that holds the thread's id. */
        wait.joined = value;
    }
    return wait;
}
