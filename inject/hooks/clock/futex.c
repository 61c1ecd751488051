/* libstdc++'s futures and Rust's locks wait on futexes through syscall(), with absolute times. */
#include "inject/hooks/clock/futex.h"

#include "inject/clock/app_clock.h"
#include "inject/hooks/export.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

static long wait_on_futex(long number, int *word, int operation, int value,
                          const struct timespec *until, int *other_word, int bits) {
    struct real_deadline deadline = {0};
    long result;
    do {
        const struct timespec *real = app_clock_convert(&deadline, CLOCK_MONOTONIC, until, CALLER);
        result = NEXT(syscall)(number, word, operation, value, real, other_word, bits);
    } while (result < 0 && errno == ETIMEDOUT && app_clock_has_put_off(&deadline, CALLER));
    return result;
}

void *futex_find_hook(void *const *arguments) {
    bool is_timed_wait = (long)arguments[0] == SYS_futex &&
                         ((long)arguments[2] & FUTEX_CMD_MASK & 0xffff) == FUTEX_WAIT_BITSET &&
                         arguments[4];
    return is_timed_wait ? (void *)wait_on_futex : NULL;
}
