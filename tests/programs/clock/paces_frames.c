/*
 * Threads that each wait 16 ms from a time, over and over, as a frame pacer does. Each prints the
 * time that this took in each round after the freeze.
 */
#include "tests/programs/clock/freezer.h"

#include <poll.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    ROUNDS = 15
};

static const int64_t period_ns = 16 * MS;

static void sleep_until(int64_t ns) {
    struct timespec until = as_timespec(ns);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void from_timestamp(void) {
    sleep_until(kernel_ns(CLOCK_MONOTONIC) + period_ns);
}

/* As DRM and evdev give it. */
static void from_microseconds(void) {
    own_ns(CLOCK_MONOTONIC);
    sleep_until((kernel_ns(CLOCK_MONOTONIC) / 1000 + 1) * 1000 + period_ns);
}

static void by_timer(void) {
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec wanted = {.it_value = as_timespec(kernel_ns(CLOCK_MONOTONIC) + period_ns)};
    timerfd_settime(fd, TFD_TIMER_ABSTIME, &wanted, NULL);
    poll(&(struct pollfd){fd, POLLIN}, 1, -1);
    close(fd);
}

static void by_subtracting(void) {
    int64_t until_ns = kernel_ns(CLOCK_MONOTONIC) + period_ns;
    struct timespec length = as_timespec(until_ns - own_ns(CLOCK_MONOTONIC));
    nanosleep(&length, NULL);
}

static void from_own_clock(void) {
    sleep_until(own_ns(CLOCK_MONOTONIC) + period_ns + 12345);
}

/* Its frames are slower before the freeze, so that it has never waited long. */
static void after_work(void) {
    int64_t until_ns = kernel_ns(CLOCK_MONOTONIC) + period_ns;
    usleep(current_frame > FROZEN_FRAME ? 0 : 8000);
    struct timespec until = as_timespec(until_ns);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static const struct pacer {
    const char *name;
    void (*wait)(void);
    bool starts_late;
} pacers[] = {
    {"timestamp", from_timestamp},
    {"new_timestamp", from_timestamp, true},
    {"microseconds", from_microseconds},
    {"timer", by_timer},
    {"subtracting", by_subtracting},
    {"new_subtracting", by_subtracting, true},
    {"faster", after_work},
    {"own", from_own_clock},
};

static void *pace(void *data) {
    const struct pacer *pacer = data;
    double took_ms[ROUNDS];
    for (int round = 0; round < ROUNDS;) {
        bool counts = current_frame > FROZEN_FRAME;
        int64_t began_ns = kernel_ns(CLOCK_MONOTONIC);
        pacer->wait();
        took_ms[round] = (kernel_ns(CLOCK_MONOTONIC) - began_ns) / 1e6;
        round += counts;
    }
    for (int round = 0; round < ROUNDS; round++) {
        printf("%s took %.2f\n", pacer->name, took_ms[round]);
    }
    return NULL;
}

/* The app's own deadline, just where the kernel's clock would have a frame's. */
static void *wait_as_long_as_the_lag(void *unused) {
    int64_t lag_ns = kernel_ns(CLOCK_MONOTONIC) - own_ns(CLOCK_MONOTONIC);
    int64_t until_ns = own_ns(CLOCK_MONOTONIC) + lag_ns / MS * MS + period_ns;
    sleep_until(until_ns);
    printf("lag %.2f early %d\n", lag_ns / 1e6, own_ns(CLOCK_MONOTONIC) < until_ns);
    return unused;
}

static void start_pacers(bool late_ones) {
    for (size_t i = 0; i < sizeof pacers / sizeof pacers[0]; i++) {
        if (pacers[i].starts_late == late_ones) {
            start_thread(pace, &pacers[i]);
        }
    }
}

void before_freeze(void) {
    start_pacers(false);
    usleep(200000);
}

void when_frozen(void) {
}

bool after_freeze(int frames_since) {
    if (frames_since == 1) {
        start_pacers(true);
        start_thread(wait_as_long_as_the_lag, NULL);
    }
    usleep(10000);
    return threads_are_running();
}
