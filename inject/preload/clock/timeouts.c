/* The ways to sleep, and to wait for a length of time. */
#include "inject/preload/clock/libc.h"
#include "inject/process/signals.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <threads.h>
#include <unistd.h>

typedef const struct timespec *length_time;

/* Headers declare the first two only when fortified, and the third only from glibc 2.35 on. */
/* NOLINTBEGIN(readability-redundant-declaration) */
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t size);
int __ppoll_chk(struct pollfd *fds, nfds_t count, length_time length, const sigset_t *mask,
                size_t size);
int epoll_pwait2(int fd, struct epoll_event *events, int count, length_time length,
                 const sigset_t *mask);
/* NOLINTEND(readability-redundant-declaration) */

/* With no descriptors it is only a sleep. A negative length stands for no limit. */
static enum app_wait_kind kind_of_poll(long count, int64_t length) {
    return length == 0 ? APP_WAITS_NOT : count > 0 ? APP_WAITS_FOR_EVENTS : APP_WAITS_FOR_TIME;
}

static int hook_clock_nanosleep(clockid_t clock, int flags, length_time time,
                                struct timespec *left) {
    APP_WAIT(APP_WAITS_FOR_TIME, NULL);
    struct timed_wait wait;
    wait_begin_sleep(&wait, clock, flags, libc_timespec_ns(time), CALLER);
    int error = LIBC_WAIT(&wait, time, LIBC(clock_nanosleep)(clock, flags, real, left), !result);
    libc_correct_left(&wait, error == EINTR ? left : NULL);
    return error;
}
LIBC_EXPORT(clock_nanosleep);

/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own. */

#define SLEEP(name, is_interrupted)                                                                \
    static int hook_##name(length_time length, struct timespec *left) {                            \
        APP_WAIT(APP_WAITS_FOR_TIME, NULL);                                                        \
        struct timed_wait wait;                                                                    \
        wait_begin_for(&wait, libc_timespec_ns(length), CALLER);                                   \
        int status = LIBC_WAIT(&wait, length, LIBC(name)(real, left), result == 0);                \
        libc_correct_left(&wait, (is_interrupted) ? left : NULL);                                  \
        return status;                                                                             \
    }                                                                                              \
    LIBC_EXPORT(name)

SLEEP(nanosleep, status < 0 && errno == EINTR);
SLEEP(thrd_sleep, status == -1);

#define TIMEOUT_WAIT(name, parameters, arguments, timed_out)                                       \
    static int hook_##name parameters {                                                            \
        APP_WAIT(kind_of_poll((long)count, libc_timespec_ns(length)), NULL);                       \
        struct timed_wait wait;                                                                    \
        wait_begin_for(&wait, libc_timespec_ns(length), CALLER);                                   \
        return LIBC_WAIT(&wait, length, LIBC(name) arguments, timed_out);                          \
    }                                                                                              \
    LIBC_EXPORT(name)

TIMEOUT_WAIT(ppoll, (struct pollfd * fds, nfds_t count, length_time length, const sigset_t *mask),
             (fds, count, real, mask), result == 0);
TIMEOUT_WAIT(__ppoll_chk,
             (struct pollfd * fds, nfds_t count, length_time length, const sigset_t *mask,
              size_t size),
             (fds, count, real, mask, size), result == 0);
TIMEOUT_WAIT(epoll_pwait2,
             (int fd, struct epoll_event *events, int count, length_time length,
              const sigset_t *mask),
             (fd, events, count, real, mask), result == 0);

static int hook_sigtimedwait(const sigset_t *signals, siginfo_t *info, length_time length) {
    struct timed_wait wait;
    wait_begin_for(&wait, libc_timespec_ns(length), CALLER);
    int number = LIBC_WAIT(&wait, length, LIBC(sigtimedwait)(signals, info, real),
                           result < 0 && errno == EAGAIN);
    signals_note_taken(number);
    return number;
}
LIBC_EXPORT(sigtimedwait);

/* With IPC_NOWAIT it fails at once in the way that a timeout does. */
static int hook_semtimedop(int id, struct sembuf *operations, size_t count, length_time length) {
    bool waits = operations && length;
    for (size_t i = 0; waits && i < count; i++) {
        waits = !(operations[i].sem_flg & IPC_NOWAIT);
    }
    struct timed_wait wait;
    wait_begin_for(&wait, waits ? libc_timespec_ns(length) : -1, CALLER);
    return LIBC_WAIT(&wait, length, LIBC(semtimedop)(id, operations, count, real),
                     result < 0 && errno == EAGAIN);
}
LIBC_EXPORT(semtimedop);

/* A select that times out empties its sets. */
struct kept_sets {
    fd_set *apps[3];
    fd_set copies[3];
    size_t size;
};

/* Beyond FD_SETSIZE, the count does not say how large the sets are. */
static void begin_select(struct timed_wait *wait, struct kept_sets *sets, int count,
                         int64_t length_ns, const void *caller) {
    const size_t word_bits = sizeof(long) * CHAR_BIT;
    wait_begin_for(wait, count >= 0 && count <= FD_SETSIZE ? length_ns : -1, caller);
    sets->size = wait_may_continue(wait) ? (count + word_bits - 1) / word_bits * sizeof(long) : 0;
    for (size_t i = 0; i < 3; i++) {
        if (sets->size && sets->apps[i]) {
            memcpy(&sets->copies[i], sets->apps[i], sets->size);
        }
    }
}

static bool select_continues(struct timed_wait *wait, const struct kept_sets *sets) {
    bool goes_on = wait_continues(wait);
    for (size_t i = 0; goes_on && i < 3; i++) {
        if (sets->apps[i]) {
            memcpy(sets->apps[i], &sets->copies[i], sets->size);
        }
    }
    return goes_on;
}

static int hook_select(int count, fd_set *readable, fd_set *writable, fd_set *failing,
                       struct timeval *length) {
    struct kept_sets sets = {{readable, writable, failing}};
    struct timed_wait wait;
    /* Unlike other calls, it takes any number of microseconds. */
    int64_t length_ns = length && length->tv_usec >= 0 && length->tv_usec <= INT32_MAX
                            ? libc_parts_to_ns(length->tv_sec, 0)
                            : -1;
    length_ns += length_ns >= 0 ? length->tv_usec * NS_PER_US : 0;
    APP_WAIT(kind_of_poll(count, length_ns), NULL);
    begin_select(&wait, &sets, count, length_ns, CALLER);
    int ready;
    do {
        if (length && wait.is_altered) {
            *length = libc_timeval(wait.real_ns);
        }
        ready = LIBC(select)(count, readable, writable, failing, length);
    } while (ready == 0 && select_continues(&wait, &sets));
    if (length && wait_may_continue(&wait) && (ready > 0 || (ready < 0 && errno == EINTR))) {
        *length = libc_timeval(wait_left_ns(&wait, libc_timeval_ns(length)));
    }
    return ready;
}
LIBC_EXPORT(select);

static int hook_pselect(int count, fd_set *readable, fd_set *writable, fd_set *failing,
                        length_time length, const sigset_t *mask) {
    struct kept_sets sets = {{readable, writable, failing}};
    struct timed_wait wait;
    struct timespec altered;
    APP_WAIT(kind_of_poll(count, libc_timespec_ns(length)), NULL);
    begin_select(&wait, &sets, count, libc_timespec_ns(length), CALLER);
    int ready;
    do {
        length_time real = libc_wait_time(&wait, length, &altered);
        ready = LIBC(pselect)(count, readable, writable, failing, real, mask);
    } while (ready == 0 && select_continues(&wait, &sets));
    return ready;
}
LIBC_EXPORT(pselect);

/* The rest take no time_t. */
#ifndef SECOND_TIME_ABI

#define MILLISECOND_WAIT(name, parameters, arguments)                                              \
    static int hook_##name parameters {                                                            \
        APP_WAIT(kind_of_poll((long)count, ms), NULL);                                             \
        struct timed_wait wait;                                                                    \
        wait_begin_for(&wait, ms *NS_PER_MS, CALLER);                                              \
        int ready;                                                                                 \
        do {                                                                                       \
            ms = wait.is_altered ? (int)((wait.real_ns + NS_PER_MS - 1) / NS_PER_MS) : ms;         \
            ready = LIBC(name) arguments;                                                          \
        } while (ready == 0 && wait_continues(&wait));                                             \
        return ready;                                                                              \
    }                                                                                              \
    LIBC_EXPORT(name)

/* NOLINTEND(bugprone-macro-parentheses) */

MILLISECOND_WAIT(poll, (struct pollfd * fds, nfds_t count, int ms), (fds, count, ms));
MILLISECOND_WAIT(__poll_chk, (struct pollfd * fds, nfds_t count, int ms, size_t size),
                 (fds, count, ms, size));
MILLISECOND_WAIT(epoll_wait, (int fd, struct epoll_event *events, int count, int ms),
                 (fd, events, count, ms));
MILLISECOND_WAIT(epoll_pwait,
                 (int fd, struct epoll_event *events, int count, int ms, const sigset_t *mask),
                 (fd, events, count, ms, mask));

static int hook_usleep(useconds_t us) {
    APP_WAIT(APP_WAITS_FOR_TIME, NULL);
    struct timed_wait wait;
    wait_begin_for(&wait, us * NS_PER_US, CALLER);
    return LIBC_WAIT(&wait, NULL, real ? LIBC(nanosleep)(real, NULL) : LIBC(usleep)(us), !result);
}
LIBC_EXPORT(usleep);

/* libc's own sleep is this, but it cannot tell a signal in the last second from the end. */
static unsigned hook_sleep(unsigned seconds) {
    APP_WAIT(APP_WAITS_FOR_TIME, NULL);
    struct timespec length = libc_timespec(seconds * NS_PER_SECOND);
    struct timespec left = {0};
    struct timed_wait wait;
    wait_begin_for(&wait, libc_timespec_ns(&length), CALLER);
    if (LIBC_WAIT(&wait, &length, LIBC(nanosleep)(real, &left), result == 0) == 0) {
        return 0;
    }
    libc_correct_left(&wait, &left);
    return (unsigned)left.tv_sec;
}
LIBC_EXPORT(sleep);

#endif
