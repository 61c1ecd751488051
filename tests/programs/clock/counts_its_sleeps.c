/*
 * Watchdogs that wake every few milliseconds, and bark after a second without a frame. With
 * TEST_DEED=steer, a thread ends the freeze itself, after a sleep.
 */
#include "base/array.h"
#include "include/vhud.h"
#include "tests/programs/clock/freezer.h"

#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TICK_MS = 10,
    TIMEOUT_MS = 1000,
};

static sem_t never_posted;

static void tick(const char *way) {
    if (strcmp(way, "poll") == 0) {
        poll(NULL, 0, TICK_MS);
    } else if (strcmp(way, "semaphore") == 0) {
        struct timespec until = as_timespec(own_ns(CLOCK_REALTIME) + TICK_MS * MS);
        sem_timedwait(&never_posted, &until);
    } else {
        usleep(TICK_MS * 1000);
    }
}

static void *watch(void *way) {
    int64_t began_ns = own_ns(CLOCK_REALTIME);
    int ticks = 0;
    while (current_frame == FROZEN_FRAME) {
        int64_t waited_ms = strcmp(way, "wall") == 0 ? (own_ns(CLOCK_REALTIME) - began_ns) / MS
                                                     : (int64_t)ticks * TICK_MS;
        if (waited_ms > TIMEOUT_MS) {
            printf("%s barks\n", (char *)way);
            return NULL;
        }
        tick(way);
        ticks++;
    }
    printf("%s is quiet\n", (char *)way);
    return NULL;
}

void before_freeze(void) {
    static const char *const kinds[] = {"sleep", "poll", "semaphore", "wall"};
    sem_init(&never_posted, 0, 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        start_thread(watch, kinds[i]);
    }
}

void when_frozen(void) {
    if (is_told("TEST_DEED", "steer")) {
        vhud_command("draw first");
        usleep(1500000);
        vhud_command("resume");
    }
}

bool after_freeze(int frames_since) {
    (void)frames_since;
    kernel_usleep(1000);
    return threads_are_running();
}
