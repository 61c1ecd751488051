/* The ways to wait for an absolute time. The kernel knows only real time. */
#include "inject/preload/clock/conditions.h"
#include "inject/preload/clock/libc.h"

#include <errno.h>
#include <mqueue.h>
#include <semaphore.h>
#include <threads.h>

typedef const struct timespec *deadline_time;

/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own. */

#define DEADLINE_WAIT(type, name, parameters, clock, arguments, timed_out)                         \
    static type hook_##name parameters {                                                           \
        struct timed_wait wait;                                                                    \
        wait_begin_until(&wait, clock, libc_timespec_ns(until), CALLER);                           \
        return LIBC_WAIT(&wait, until, LIBC(name) arguments, timed_out);                           \
    }                                                                                              \
    LIBC_EXPORT(name)

#define GAVE_TIMEOUT (result == ETIMEDOUT)
#define SET_TIMEOUT (result < 0 && errno == ETIMEDOUT)

#define TIMED_LOCK(name, type)                                                                     \
    DEADLINE_WAIT(int, name, (type lock, deadline_time until), CLOCK_REALTIME, (lock, real),       \
                  GAVE_TIMEOUT)
#define CLOCK_LOCK(name, type)                                                                     \
    DEADLINE_WAIT(int, name, (type lock, clockid_t clock, deadline_time until), clock,             \
                  (lock, clock, real), GAVE_TIMEOUT)

TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_t *);
TIMED_LOCK(pthread_rwlock_timedrdlock, pthread_rwlock_t *);
TIMED_LOCK(pthread_rwlock_timedwrlock, pthread_rwlock_t *);
CLOCK_LOCK(pthread_mutex_clocklock, pthread_mutex_t *);
CLOCK_LOCK(pthread_rwlock_clockrdlock, pthread_rwlock_t *);
CLOCK_LOCK(pthread_rwlock_clockwrlock, pthread_rwlock_t *);
DEADLINE_WAIT(int, sem_timedwait, (sem_t * semaphore, deadline_time until), CLOCK_REALTIME,
              (semaphore, real), SET_TIMEOUT);
DEADLINE_WAIT(int, sem_clockwait, (sem_t * semaphore, clockid_t clock, deadline_time until), clock,
              (semaphore, clock, real), SET_TIMEOUT);
DEADLINE_WAIT(int, pthread_timedjoin_np, (pthread_t thread, void **value, deadline_time until),
              CLOCK_REALTIME, (thread, value, real), GAVE_TIMEOUT);
DEADLINE_WAIT(int, pthread_clockjoin_np,
              (pthread_t thread, void **value, clockid_t clock, deadline_time until), clock,
              (thread, value, clock, real), GAVE_TIMEOUT);
DEADLINE_WAIT(int, mtx_timedlock, (mtx_t * mutex, deadline_time until), CLOCK_REALTIME,
              (mutex, real), result == thrd_timedout);
DEADLINE_WAIT(ssize_t, mq_timedreceive,
              (mqd_t queue, char *message, size_t size, unsigned *priority, deadline_time until),
              CLOCK_REALTIME, (queue, message, size, priority, real), SET_TIMEOUT);
DEADLINE_WAIT(int, mq_timedsend,
              (mqd_t queue, const char *message, size_t size, unsigned priority,
               deadline_time until),
              CLOCK_REALTIME, (queue, message, size, priority, real), SET_TIMEOUT);

/* A wait that may have missed a signal ends as if it had been woken. */
#define CONDITION_WAIT(name, parameters, clock, arguments, timed_out, woken)                       \
    static int hook_##name parameters {                                                            \
        APP_WAIT(APP_WAITS_FOR_THREAD, condition);                                                 \
        struct timed_wait wait;                                                                    \
        struct timespec altered;                                                                   \
        unsigned signals = conditions_count_signals(condition);                                    \
        wait_begin_until(&wait, clock, libc_timespec_ns(until), CALLER);                           \
        do {                                                                                       \
            deadline_time real = libc_wait_time(&wait, until, &altered);                           \
            int result = LIBC(name) arguments;                                                     \
            if (result != (timed_out) || !wait_continues(&wait)) {                                 \
                return result;                                                                     \
            }                                                                                      \
        } while (conditions_may_wait_again(condition, signals, &wait));                            \
        return woken;                                                                              \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

CONDITION_WAIT(pthread_cond_timedwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, deadline_time until),
               conditions_clock(condition), (condition, mutex, real), ETIMEDOUT, 0)
CONDITION_EXPORT(pthread_cond_timedwait);

CONDITION_WAIT(pthread_cond_clockwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
                deadline_time until),
               clock, (condition, mutex, clock, real), ETIMEDOUT, 0)
LIBC_EXPORT(pthread_cond_clockwait);

CONDITION_WAIT(cnd_timedwait, (cnd_t * condition, mtx_t *mutex, deadline_time until),
               CLOCK_REALTIME, (condition, mutex, real), thrd_timedout, thrd_success)
LIBC_EXPORT(cnd_timedwait);
