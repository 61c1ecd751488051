/* Ends in its own way, at its next frame, after SIGINT or SIGTERM. */
#include "tests/programs/support/scene.h"

#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t received;

static void note(int number) {
    received = number;
}

static void set_up(void) {
    signal(SIGINT, note);
    signal(SIGTERM, note);
}

static void draw(int frame) {
    if (received) {
        exit(received);
    }
    paint_clear(frame);
}

const struct scene scene = {set_up, draw};
