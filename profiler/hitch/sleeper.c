#include "profiler/hitch/sleeper.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LINE_SIZE = 256,
    MAX_FIELDS = 9, /* the call, six arguments, the stack pointer and the program counter */
};

#define CALL(name, activity)                                                                       \
    { SYS_##name, #name, activity }
#define CALL_ON_DESCRIPTOR(name)                                                                   \
    { SYS_##name, #name, ACTIVITY_FILE, true }

static const struct system_call {
    long number;
    const char *name;
    enum activity activity;
    bool takes_descriptor;
} calls[] = {
    CALL(futex, ACTIVITY_THREAD_WAIT),
    CALL(nanosleep, ACTIVITY_SLEEP),
    CALL(clock_nanosleep, ACTIVITY_SLEEP),
    CALL_ON_DESCRIPTOR(read),
    CALL_ON_DESCRIPTOR(readv),
    CALL_ON_DESCRIPTOR(pread64),
    CALL_ON_DESCRIPTOR(preadv),
    CALL_ON_DESCRIPTOR(write),
    CALL_ON_DESCRIPTOR(writev),
    CALL_ON_DESCRIPTOR(pwrite64),
    CALL_ON_DESCRIPTOR(pwritev),
    CALL(fsync, ACTIVITY_FILE),
    CALL(fdatasync, ACTIVITY_FILE),
    CALL(sync, ACTIVITY_FILE),
    CALL(syncfs, ACTIVITY_FILE),
    CALL(msync, ACTIVITY_FILE),
    CALL(openat, ACTIVITY_FILE),
    CALL(close, ACTIVITY_OTHER_WAIT),
    CALL(statx, ACTIVITY_FILE),
    CALL(getdents64, ACTIVITY_FILE),
    CALL(ftruncate, ACTIVITY_FILE),
    CALL(fallocate, ACTIVITY_FILE),
    CALL(unlinkat, ACTIVITY_FILE),
    CALL(renameat, ACTIVITY_FILE),
    CALL(flock, ACTIVITY_OTHER_WAIT),
    CALL(fcntl, ACTIVITY_OTHER_WAIT),
    CALL(ioctl, ACTIVITY_OTHER_WAIT),
    CALL(connect, ACTIVITY_OTHER_WAIT),
    CALL(recvfrom, ACTIVITY_OTHER_WAIT),
    CALL(recvmsg, ACTIVITY_OTHER_WAIT),
    CALL(sendto, ACTIVITY_OTHER_WAIT),
    CALL(sendmsg, ACTIVITY_OTHER_WAIT),
    CALL(ppoll, ACTIVITY_OTHER_WAIT),
    CALL(wait4, ACTIVITY_OTHER_WAIT),
#ifdef SYS_newfstatat
    CALL(newfstatat, ACTIVITY_FILE),
#endif
#ifdef SYS_poll
    CALL(poll, ACTIVITY_OTHER_WAIT),
    CALL(rename, ACTIVITY_FILE),
    CALL(unlink, ACTIVITY_FILE),
#endif
#ifdef SYS_futex_time64
    CALL(futex_time64, ACTIVITY_THREAD_WAIT),
    CALL(clock_nanosleep_time64, ACTIVITY_SLEEP),
#endif
};

static bool is_file(pid_t thread, int fd) {
    char path[64];
    struct stat status;
    text_format(path, sizeof path, "/proc/self/task/%d/fd/%d", thread, fd);
    return stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode));
}

static void name_call(pid_t thread, long number, int first_argument, struct sleeper *sleeper) {
    sleeper->activity = ACTIVITY_OTHER_WAIT;
    sleeper->call = number < 0 ? "a page fault" : "";
    for (const struct system_call *call = calls; call < calls + COUNT_OF(calls); call++) {
        if (call->number == number) {
            bool is_pipe_or_device = call->takes_descriptor && !is_file(thread, first_argument);
            sleeper->activity = is_pipe_or_device ? ACTIVITY_OTHER_WAIT : call->activity;
            sleeper->call = call->name;
        }
    }
}

/* "running", or the numbers of MAX_FIELDS. Outside a call there is -1 and the last two. */
static bool read_line(pid_t thread, char *line) {
    char path[64];
    text_format(path, sizeof path, "/proc/self/task/%d/syscall", thread);
    return file_read_start(path, line, LINE_SIZE);
}

bool sleeper_is_supported(void) {
    return read_line(getpid(), (char[LINE_SIZE]){""});
}

bool sleeper_read(pid_t thread, struct sleeper *sleeper) {
    char line[LINE_SIZE];
    char again[LINE_SIZE];
    uint64_t fields[MAX_FIELDS];
    size_t count = 0;
    char *at = read_line(thread, line) ? line : NULL;
    for (; at && count < MAX_FIELDS && strchr("-0123456789", *at) && *at; count++) {
        fields[count] = strtoull(at, &at, 0);
        at += *at == ' ';
    }
    if (count < 3) {
        return false;
    }
    sleeper->state =
        (struct thread_state){fields[count - 1], fields[count - 2], .stack = sleeper->stack};
    struct iovec own = {sleeper->stack, sizeof sleeper->stack};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    struct iovec threads_own = {(void *)(uintptr_t)sleeper->state.sp, sizeof sleeper->stack};
    ssize_t size = process_vm_readv(getpid(), &own, 1, &threads_own, 1, 0);
    sleeper->state.stack_size = size > 0 ? (size_t)size : 0;
    name_call(thread, (long)fields[0], (int)fields[1], sleeper);
    return read_line(thread, again) && strcmp(line, again) == 0;
}
