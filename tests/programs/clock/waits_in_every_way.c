/* Waits in every way from before, during and after a freeze, and prints how each wait went. */
#include "tests/programs/clock/freezer.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static const int64_t length_ns = 900 * MS;

static void *wait_and_report(void *data) {
    const struct way *way = data;
    int began_frame = current_frame;
    int64_t began_ns = own_ns(CLOCK_MONOTONIC);
    bool has_timed_out = way->wait(way->clock, length_ns);
    int ended_frame = current_frame;
    printf("%s: timeout %d frames %d to %d ms %.1f\n", way->name, has_timed_out, began_frame,
           ended_frame, (own_ns(CLOCK_MONOTONIC) - began_ns) / 1e6);
    return NULL;
}

static bool wait_for_alarm(clockid_t clock, int64_t ns) {
    struct itimerval left = {.it_value.tv_usec = ns / 1000};
    sigset_t set;
    (void)clock;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    if (is_told("TEST_ALARM", "alarm")) {
        alarm(7);
        if (alarm(1) != 7) {
            return false;
        }
    } else if (is_told("TEST_ALARM", "ualarm")) {
        ualarm(ns / 1000, 0);
    } else {
        setitimer(ITIMER_REAL, &left, NULL);
    }
    return getitimer(ITIMER_REAL, &left) == 0 && timerisset(&left.it_value) &&
           sigwaitinfo(&set, NULL) == SIGALRM;
}

/* A process has one alarm, so it is set at only one of the times. */
static void start_all(const char *when) {
    static const struct way by_alarm = {"alarm", wait_for_alarm, CLOCK_MONOTONIC};
    for (size_t i = 0; i < way_count; i++) {
        start_thread(wait_and_report, &ways[i]);
    }
    if (is_told("TEST_ALARM_WHEN", when)) {
        start_thread(wait_and_report, &by_alarm);
    }
    kernel_usleep(40000);
}

void before_freeze(void) {
    ways_set_up();
    start_all("before");
}

void when_frozen(void) {
    start_all("during");
}

bool after_freeze(int frames_since) {
    if (frames_since == 1) {
        printf("lags %.0f %.0f\n", (kernel_ns(CLOCK_MONOTONIC) - own_ns(CLOCK_MONOTONIC)) / 1e6,
               (kernel_ns(CLOCK_REALTIME) - own_ns(CLOCK_REALTIME)) / 1e6);
        start_all("after");
    }
    usleep(10000);
    return threads_are_running();
}
