#include "tests/programs/clock/ways.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

#if defined(SYS_futex_time64) && defined(__USE_TIME_BITS64)
#define NUMBER_OF(name) SYS_##name##_time64
#define SYS_clock_gettime_time64 SYS_clock_gettime64
#else
#define NUMBER_OF(name) SYS_##name
#endif

int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t size);

static pthread_mutex_t held_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t held_lock = PTHREAD_RWLOCK_INITIALIZER;
static mtx_t held_mtx;
static int held_futex;
static int silent[2];

int64_t own_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000 * MS + now.tv_nsec;
}

struct timespec as_timespec(int64_t ns) {
    return (struct timespec){.tv_sec = ns / (1000 * MS), .tv_nsec = ns % (1000 * MS)};
}

void ways_set_up(void) {
    pthread_mutex_lock(&held_mutex);
    pthread_rwlock_wrlock(&held_lock);
    mtx_init(&held_mtx, mtx_timed);
    mtx_lock(&held_mtx);
    held_futex = gettid();
    if (pipe(silent) != 0) {
        perror("pipe");
    }
}

/* Defines a way, whose body has both `length` and `until`. */
#define WAY(name)                                                                                  \
    static bool name##_body(clockid_t, int64_t, struct timespec *, struct timespec *);             \
    static bool name(clockid_t clock, int64_t ns) {                                                \
        struct timespec length = as_timespec(ns);                                                  \
        struct timespec until = as_timespec(own_ns(clock) + ns);                                   \
        return name##_body(clock, ns, &length, &until);                                            \
    }                                                                                              \
    static bool name##_body(clockid_t clock, int64_t ns, struct timespec *length,                  \
                            struct timespec *until)
#pragma GCC diagnostic ignored "-Wunused-parameter"

static bool has_timed_out(long result) {
    return result < 0 && errno == ETIMEDOUT;
}

WAY(in_sleep) {
    return sleep(length->tv_sec) == 0 && usleep(length->tv_nsec / 1000) == 0;
}

WAY(in_usleep) {
    return usleep(ns / 1000) == 0;
}

WAY(in_nanosleep) {
    return nanosleep(length, length) == 0;
}

WAY(in_thrd_sleep) {
    return thrd_sleep(length, NULL) == 0;
}

WAY(in_clock_nanosleep) {
    return clock_nanosleep(clock, 0, length, NULL) == 0;
}

WAY(until_clock_nanosleep) {
    return clock_nanosleep(clock, TIMER_ABSTIME, until, NULL) == 0;
}

WAY(until_raw_sleep) {
    struct timespec now = {0};
    syscall(NUMBER_OF(clock_gettime), clock, &now);
    *until = as_timespec(now.tv_sec * 1000 * MS + now.tv_nsec + ns);
    return syscall(NUMBER_OF(clock_nanosleep), clock, TIMER_ABSTIME, until, NULL) == 0;
}

WAY(in_raw_sleep) {
    return syscall(NUMBER_OF(clock_nanosleep), clock, 0, length, NULL) == 0;
}

WAY(in_poll) {
    return poll(&(struct pollfd){silent[0], POLLIN}, 1, ns / MS) == 0;
}

WAY(in_fortified_poll) {
    return __poll_chk(&(struct pollfd){silent[0], POLLIN}, 1, ns / MS, sizeof(struct pollfd)) == 0;
}

WAY(in_ppoll) {
    return ppoll(&(struct pollfd){silent[0], POLLIN}, 1, length, NULL) == 0;
}

WAY(in_select) {
    struct timeval left = {length->tv_sec, length->tv_nsec / 1000};
    return select(0, NULL, NULL, NULL, &left) == 0 && !left.tv_sec && !left.tv_usec;
}

WAY(in_pselect) {
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(silent[0], &readable);
    return pselect(silent[0] + 1, &readable, NULL, NULL, length, NULL) == 0 &&
           !FD_ISSET(silent[0], &readable);
}

WAY(in_epoll_wait) {
    return epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, ns / MS) == 0;
}

WAY(in_epoll_pwait) {
    return epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, ns / MS, NULL) == 0;
}

static sigset_t block_only(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    return set;
}

WAY(in_sigtimedwait) {
    sigset_t set = block_only(SIGUSR2);
    return sigtimedwait(&set, NULL, length) < 0 && errno == EAGAIN;
}

WAY(in_futex) {
    return has_timed_out(syscall(NUMBER_OF(futex), &(int){0}, FUTEX_WAIT, 0, length));
}

WAY(until_futex) {
    int operation = FUTEX_WAIT_BITSET | (clock == CLOCK_REALTIME ? FUTEX_CLOCK_REALTIME : 0);
    return has_timed_out(syscall(NUMBER_OF(futex), &(int){0}, operation, 0, until, NULL, ~0));
}

WAY(until_pi_futex) {
    return has_timed_out(syscall(NUMBER_OF(futex), &held_futex, FUTEX_LOCK_PI, 0, until));
}

WAY(until_futex_waitv) {
    const long futex_waitv = 449;
    const uint64_t of_32_bits = 2;
    uint64_t waiter[] = {0, (uintptr_t) & (int){0}, of_32_bits};
    int64_t wide_until[] = {until->tv_sec, until->tv_nsec};
    long result = syscall(futex_waitv, waiter, 1, 0, wide_until, clock);
    /* Linux before 5.16 and qemu lack it. */
    return result < 0 && errno == ENOSYS ? until_futex(clock, ns) : has_timed_out(result);
}

/* None of these waits again after a spurious wake-up, as a careless watchdog would not. */
WAY(until_condition) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_init(&condition, &attributes);
    pthread_mutex_lock(&mutex);
    return pthread_cond_timedwait(&condition, &mutex, until) == ETIMEDOUT;
}

WAY(until_clock_condition) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&mutex);
    return pthread_cond_clockwait(&condition, &mutex, clock, until) == ETIMEDOUT;
}

WAY(until_cnd) {
    mtx_t mutex;
    cnd_t condition;
    mtx_init(&mutex, mtx_plain);
    cnd_init(&condition);
    mtx_lock(&mutex);
    return cnd_timedwait(&condition, &mutex, until) == thrd_timedout;
}

WAY(until_semaphore) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    return has_timed_out(clock == CLOCK_REALTIME ? sem_timedwait(&semaphore, until)
                                                 : sem_clockwait(&semaphore, clock, until));
}

WAY(until_mutex) {
    return (clock == CLOCK_REALTIME
                ? pthread_mutex_timedlock(&held_mutex, until)
                : pthread_mutex_clocklock(&held_mutex, clock, until)) == ETIMEDOUT;
}

WAY(until_mtx) {
    return mtx_timedlock(&held_mtx, until) == thrd_timedout;
}

WAY(until_read_lock) {
    return (clock == CLOCK_REALTIME
                ? pthread_rwlock_timedrdlock(&held_lock, until)
                : pthread_rwlock_clockrdlock(&held_lock, clock, until)) == ETIMEDOUT;
}

WAY(until_write_lock) {
    return (clock == CLOCK_REALTIME
                ? pthread_rwlock_timedwrlock(&held_lock, until)
                : pthread_rwlock_clockwrlock(&held_lock, clock, until)) == ETIMEDOUT;
}

static void *never_end(void *unused) {
    poll(NULL, 0, -1);
    return unused;
}

WAY(until_join) {
    pthread_t thread;
    pthread_create(&thread, NULL, never_end, NULL);
    return (clock == CLOCK_REALTIME
                ? pthread_timedjoin_np(thread, NULL, until)
                : pthread_clockjoin_np(thread, NULL, clock, until)) == ETIMEDOUT;
}

static mqd_t open_queue(void) {
    char name[32];
    snprintf(name, sizeof name, "/vhud-test-%d", gettid());
    mqd_t queue = mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){0, 1, 1});
    mq_unlink(name);
    return queue;
}

WAY(until_message) {
    return has_timed_out(mq_timedreceive(open_queue(), &(char){0}, 1, NULL, until));
}

WAY(until_room) {
    mqd_t queue = open_queue();
    return mq_send(queue, "", 1, 0) == 0 && has_timed_out(mq_timedsend(queue, "", 1, 0, until));
}

/* A timer that has just been set has most of its time left. */
static bool is_fresh(const struct itimerspec *left, int64_t ns) {
    int64_t left_ns = left->it_value.tv_sec * 1000 * MS + left->it_value.tv_nsec;
    return left_ns > ns / 4 && left_ns <= ns;
}

static bool wait_on_timerfd(clockid_t clock, int64_t ns, int flags, struct itimerspec wanted) {
    int fd = timerfd_create(clock, 0);
    struct itimerspec left;
    uint64_t ticks;
    return timerfd_settime(fd, flags, &wanted, NULL) == 0 && timerfd_gettime(fd, &left) == 0 &&
           is_fresh(&left, ns) && read(fd, &ticks, sizeof ticks) > 0 && ticks == 1;
}

WAY(in_timerfd) {
    return wait_on_timerfd(clock, ns, 0, (struct itimerspec){*length, *length});
}

WAY(until_timerfd) {
    return wait_on_timerfd(clock, ns, TFD_TIMER_ABSTIME, (struct itimerspec){.it_value = *until});
}

static bool wait_on_timer(clockid_t clock, int64_t ns, int flags, struct timespec time) {
    sigset_t set = block_only(SIGUSR1);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1};
    event._sigev_un._tid = gettid();
    timer_t timer;
    struct itimerspec left;
    return timer_create(clock, &event, &timer) == 0 &&
           timer_settime(timer, flags, &(struct itimerspec){.it_value = time}, NULL) == 0 &&
           timer_gettime(timer, &left) == 0 && is_fresh(&left, ns) &&
           sigwaitinfo(&set, NULL) == SIGUSR1 && timer_delete(timer) == 0;
}

WAY(in_timer) {
    return wait_on_timer(clock, ns, 0, *length);
}

WAY(until_timer) {
    return wait_on_timer(clock, ns, TIMER_ABSTIME, *until);
}

WAY(by_polling) {
    for (int64_t end_ns = own_ns(clock) + ns; own_ns(clock) < end_ns;) {
        usleep(10000);
    }
    return true;
}

#define MONOTONIC(name) {#name " monotonic", name, CLOCK_MONOTONIC},
#define WALL(name) {#name " wall", name, CLOCK_REALTIME},
#define BOTH(name) MONOTONIC(name) WALL(name)

/* clang-format off */
const struct way ways[] = {
    MONOTONIC(in_sleep) MONOTONIC(in_usleep) MONOTONIC(in_nanosleep) MONOTONIC(in_thrd_sleep)
    MONOTONIC(in_poll) MONOTONIC(in_fortified_poll) MONOTONIC(in_ppoll) MONOTONIC(in_select)
    MONOTONIC(in_pselect) MONOTONIC(in_epoll_wait) MONOTONIC(in_epoll_pwait)
    MONOTONIC(in_sigtimedwait) MONOTONIC(in_futex) MONOTONIC(by_polling)
    BOTH(in_clock_nanosleep) BOTH(in_raw_sleep) BOTH(in_timerfd) BOTH(in_timer)
    BOTH(until_clock_nanosleep) BOTH(until_raw_sleep) BOTH(until_futex) BOTH(until_futex_waitv)
    BOTH(until_condition) BOTH(until_clock_condition) BOTH(until_semaphore) BOTH(until_mutex)
    BOTH(until_read_lock) BOTH(until_write_lock) BOTH(until_join) BOTH(until_timerfd)
    BOTH(until_timer)
    WALL(until_pi_futex) WALL(until_cnd) WALL(until_mtx) WALL(until_message) WALL(until_room)
};
/* clang-format on */
const size_t way_count = sizeof ways / sizeof ways[0];
