/* Draws nothing, and waits in every way on a thread of its own. */
#include "tests/programs/clock/ways.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static void *wait_in_every_way(void *unused) {
    for (size_t i = 0; i < way_count; i++) {
        /* These two make calls of their own that vary from run to run. */
        if (!strstr(ways[i].name, "polling") && !strstr(ways[i].name, "join")) {
            ways[i].wait(ways[i].clock, 60 * MS);
        }
    }
    alarm(100);
    alarm(0);
    return unused;
}

int main(void) {
    pthread_t thread;
    ways_set_up();
    pthread_create(&thread, NULL, wait_in_every_way, NULL);
    return pthread_join(thread, NULL);
}
