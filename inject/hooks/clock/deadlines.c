/* The ways to wait for an absolute time. The kernel knows only real time. */
#include "inject/clock/app_clock.h"
#include "inject/hooks/export.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/timerfd.h>
#include <threads.h>

typedef const struct timespec *deadline_time;

/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own. */

/* Calls again for as long as a slowed clock has made the wait end early. `arguments` use `real`. */
#define RETRYING_WAIT(name, parameters, clock, arguments, timed_out)                               \
    static int hook_##name parameters {                                                            \
        struct real_deadline deadline = {0};                                                       \
        int result;                                                                                \
        do {                                                                                       \
            deadline_time real = app_clock_convert(&deadline, clock, until, CALLER);               \
            result = NEXT(name) arguments;                                                         \
        } while ((timed_out) && app_clock_has_put_off(&deadline, CALLER));                         \
        return result;                                                                             \
    }                                                                                              \
    EXPORT_AS(name, hook_##name)

#define TIMED_LOCK(name, type)                                                                     \
    RETRYING_WAIT(name, (type lock, deadline_time until), CLOCK_REALTIME, (lock, real),            \
                  result == ETIMEDOUT)
#define CLOCK_LOCK(name, type)                                                                     \
    RETRYING_WAIT(name, (type lock, clockid_t clock, deadline_time until), clock,                  \
                  (lock, clock, real), result == ETIMEDOUT)

TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_t *);
TIMED_LOCK(pthread_rwlock_timedrdlock, pthread_rwlock_t *);
TIMED_LOCK(pthread_rwlock_timedwrlock, pthread_rwlock_t *);
CLOCK_LOCK(pthread_mutex_clocklock, pthread_mutex_t *);
CLOCK_LOCK(pthread_rwlock_clockrdlock, pthread_rwlock_t *);
CLOCK_LOCK(pthread_rwlock_clockwrlock, pthread_rwlock_t *);
RETRYING_WAIT(sem_timedwait, (sem_t * semaphore, deadline_time until), CLOCK_REALTIME,
              (semaphore, real), result != 0 && errno == ETIMEDOUT);
RETRYING_WAIT(sem_clockwait, (sem_t * semaphore, clockid_t clock, deadline_time until), clock,
              (semaphore, clock, real), result != 0 && errno == ETIMEDOUT);
RETRYING_WAIT(pthread_timedjoin_np, (pthread_t thread, void **value, deadline_time until),
              CLOCK_REALTIME, (thread, value, real), result == ETIMEDOUT);
RETRYING_WAIT(pthread_clockjoin_np,
              (pthread_t thread, void **value, clockid_t clock, deadline_time until), clock,
              (thread, value, clock, real), result == ETIMEDOUT);
RETRYING_WAIT(mtx_timedlock, (mtx_t * mutex, deadline_time until), CLOCK_REALTIME, (mutex, real),
              result == thrd_timedout);
RETRYING_WAIT(clock_nanosleep,
              (clockid_t clock, int flags, deadline_time until, struct timespec *left),
              (flags & TIMER_ABSTIME) ? clock : -1, (clock, flags, real, left), result == 0);

/* Waiting again could miss a signal, so an early end is passed off as a spurious wake-up. */
#define CONDITION_WAIT(name, find, parameters, arguments, timed_out, woken)                        \
    static int hook_##name parameters {                                                            \
        struct real_deadline deadline = {0};                                                       \
        deadline_time real = app_clock_convert(&deadline, CLOCK_REALTIME, until, CALLER);          \
        int result = SYMBOL_ONCE(find, name) arguments;                                            \
        bool is_early = result == (timed_out) && app_clock_has_put_off(&deadline, CALLER);         \
        return is_early ? (woken) : result;                                                        \
    }                                                                                              \
    EXPORT_AS(name, hook_##name)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Without the version, some glibcs answer with the function for a 2002 layout of conditions. */
static void *find_current_version(const char *name) {
    void *address = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return address ? address : symbol_next(name);
}

CONDITION_WAIT(pthread_cond_timedwait, find_current_version,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, deadline_time until),
               (condition, mutex, real), ETIMEDOUT, 0);
CONDITION_WAIT(pthread_cond_clockwait, symbol_next,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
                deadline_time until),
               (condition, mutex, clock, real), ETIMEDOUT, 0);
CONDITION_WAIT(cnd_timedwait, symbol_next, (cnd_t * condition, mtx_t *mutex, deadline_time until),
               (condition, mutex, real), thrd_timedout, thrd_success);

/* A time of zero disarms a timer. */
static const struct itimerspec *convert_timer(struct itimerspec *real,
                                              const struct itimerspec *wanted, const void *caller) {
    if (!app_clock_lags(CLOCK_REALTIME, caller) || !wanted ||
        (!wanted->it_value.tv_sec && !wanted->it_value.tv_nsec)) {
        return wanted;
    }
    struct real_deadline deadline = {.is_final = true};
    real->it_interval = wanted->it_interval;
    real->it_value = *app_clock_convert(&deadline, CLOCK_REALTIME, &wanted->it_value, caller);
    return real;
}

static int hook_timerfd_settime(int fd, int flags, const struct itimerspec *wanted,
                                struct itimerspec *old) {
    struct itimerspec real;
    wanted = (flags & TFD_TIMER_ABSTIME) ? convert_timer(&real, wanted, CALLER) : wanted;
    return NEXT(timerfd_settime)(fd, flags, wanted, old);
}
EXPORT_AS(timerfd_settime, hook_timerfd_settime);

static int hook_timer_settime(timer_t timer, int flags, const struct itimerspec *wanted,
                              struct itimerspec *old) {
    struct itimerspec real;
    wanted = (flags & TIMER_ABSTIME) ? convert_timer(&real, wanted, CALLER) : wanted;
    return NEXT(timer_settime)(timer, flags, wanted, old);
}
EXPORT_AS(timer_settime, hook_timer_settime);
