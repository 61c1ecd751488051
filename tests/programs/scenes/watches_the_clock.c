/*
 * Waits on absolute deadlines in every frame, and prints how long that took by the kernel's own
 * clock. It also prints the time that each frame has taken by the app's clock and by the kernel's.
 */
#include "tests/programs/clock/kernel_clock.h"
#include "tests/programs/support/scene.h"

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    WAIT_MS = 20
};

static double milliseconds(struct timespec time) {
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double kernel_ms(void) {
    return kernel_ns(CLOCK_MONOTONIC) / 1e6;
}

static struct timespec soon(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += WAIT_MS * 1000000L;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void wait_in_sleep(void) {
    struct timespec until = soon(CLOCK_MONOTONIC);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void wait_on_condition(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    struct timespec until = soon(CLOCK_REALTIME);
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &until) == 0) {
    }
    pthread_mutex_unlock(&mutex);
}

static void wait_on_semaphore(void) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    struct timespec until = soon(CLOCK_REALTIME);
    sem_timedwait(&semaphore, &until);
}

static void wait_on_timer(void) {
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = soon(CLOCK_MONOTONIC)},
                    NULL);
    poll(&(struct pollfd){fd, POLLIN}, 1, -1);
    close(fd);
}

static void wait_on_futex(void) {
    struct timespec until = soon(CLOCK_MONOTONIC);
    syscall(SYS_futex, &(int){0}, FUTEX_WAIT_BITSET, 0, &until, NULL, FUTEX_BITSET_MATCH_ANY);
}

static void *spin(void *unused) {
    double until_ms = milliseconds(soon(CLOCK_MONOTONIC));
    while (milliseconds(soon(CLOCK_MONOTONIC)) - WAIT_MS < until_ms) {
    }
    return unused;
}

static void wait_for_spinning_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin, NULL);
    pthread_join(thread, NULL);
}

static void draw(int frame) {
    static void (*const waits[])(void) = {
        wait_in_sleep, wait_on_condition, wait_on_semaphore,
        wait_on_timer, wait_on_futex,     wait_for_spinning_thread,
    };
    struct timeval wall;
    gettimeofday(&wall, NULL);
    printf("clocks %.3f %.3f %.3f\n", kernel_ms(), milliseconds(soon(CLOCK_MONOTONIC)),
           wall.tv_sec * 1e3 + wall.tv_usec / 1e3);
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        double began_ms = kernel_ms();
        waits[i]();
        printf("waited %.3f\n", kernel_ms() - began_ms);
    }
    paint_clear(frame);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xffffff);
}

const struct scene scene = {.draw = draw};
