/* Has threads that must get on with their work during a freeze, and prints what they saw. */
#include "tests/programs/clock/freezer.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each wait has run out in real time when its event comes. */
static const int64_t length_ns = 700 * MS;

static int channel[2];
static int ticking;
static sem_t semaphore;
static sem_t done;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static bool is_released;
static _Atomic pthread_t sleeper;
static pthread_t victim;

static void *report(const char *what, bool is_right) {
    printf("%s %s\n", what, is_right && current_frame == FROZEN_FRAME ? "right" : "WRONG");
    sem_post(&done);
    return NULL;
}

static void *select_data(void *unused) {
    (void)unused;
    fd_set readable;
    struct timeval left = {.tv_usec = length_ns / 1000};
    FD_ZERO(&readable);
    FD_SET(channel[0], &readable);
    int ready = select(channel[0] + 1, &readable, NULL, NULL, &left);
    return report("select", ready == 1 && FD_ISSET(channel[0], &readable) && left.tv_usec > 0);
}

static void *take_semaphore(void *unused) {
    (void)unused;
    struct timespec until = as_timespec(own_ns(CLOCK_REALTIME) + length_ns);
    errno = EDOM;
    return report("semaphore", sem_timedwait(&semaphore, &until) == 0 && errno == EDOM);
}

static void *await_condition(void *unused) {
    (void)unused;
    struct timespec until = as_timespec(own_ns(CLOCK_REALTIME) + length_ns);
    int error = 0;
    pthread_mutex_lock(&mutex);
    while (!is_released && !error) {
        error = pthread_cond_timedwait(&condition, &mutex, &until);
    }
    pthread_mutex_unlock(&mutex);
    return report("condition", !error);
}

static void ignore(int number) {
    (void)number;
}

static void *sleep_until_signal(void *unused) {
    (void)unused;
    struct timespec left = as_timespec(length_ns);
    int64_t began_ns = own_ns(CLOCK_MONOTONIC);
    sleeper = pthread_self();
    bool is_interrupted = nanosleep(&left, &left) < 0 && errno == EINTR;
    int64_t total_ns = own_ns(CLOCK_MONOTONIC) - began_ns + left.tv_nsec;
    return report("signal", is_interrupted && llabs(total_ns - length_ns) < length_ns / 3);
}

static void *sleep_until_cancelled(void *unused) {
    poll(NULL, 0, (int)(length_ns / MS));
    return unused;
}

void before_freeze(void) {
    sem_init(&semaphore, 0, 0);
    sem_init(&done, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
    ticking = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    timerfd_settime(ticking, 0, &(struct itimerspec){{60}, {0, 1}}, NULL);
    if (pipe(channel) == 0) {
        start_thread(select_data, NULL);
    }
    start_thread(take_semaphore, NULL);
    start_thread(await_condition, NULL);
    start_thread(sleep_until_signal, NULL);
    pthread_create(&victim, NULL, sleep_until_cancelled, NULL);
    usleep(20000);
}

static bool child_has_a_running_clock(void) {
    int64_t parents_ns = own_ns(CLOCK_MONOTONIC);
    pid_t child = fork();
    if (child == 0) {
        int64_t began_ns = own_ns(CLOCK_MONOTONIC);
        usleep(100000);
        struct timespec until = as_timespec(began_ns + 150 * MS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        _exit(began_ns >= parents_ns && began_ns < parents_ns + length_ns ? 0 : 1);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

void when_frozen(void) {
    kernel_usleep(2 * length_ns / 1000);
    /* It wakes the waiter, who then waits again for a time that the wall clock has passed. */
    pthread_cond_signal(&condition);
    kernel_usleep(40000);
    pthread_mutex_lock(&mutex);
    is_released = true;
    pthread_mutex_unlock(&mutex);
    pthread_cond_signal(&condition);
    sem_post(&semaphore);
    pthread_kill(sleeper, SIGUSR1);
    void *result = NULL;
    pthread_cancel(victim);
    pthread_join(victim, &result);
    report("cancel", result == PTHREAD_CANCELED);
    report("fork", write(channel[1], "", 1) == 1 && child_has_a_running_clock());
    for (int i = 0; i < 6; i++) {
        sem_wait(&done);
    }
}

bool after_freeze(int frames_since) {
    uint64_t ticks = 0;
    (void)frames_since;
    printf("unread tick %s\n",
           read(ticking, &ticks, sizeof ticks) > 0 && ticks == 1 ? "right" : "WRONG");
    return false;
}
