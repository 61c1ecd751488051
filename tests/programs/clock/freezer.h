/* What the apps here share: frame 3 is frozen, and the test says so on standard input. */
#pragma once

#include "tests/programs/clock/kernel_clock.h"
#include "tests/programs/clock/ways.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    FROZEN_FRAME = 3
};

/* An app defines these. `when_frozen` has a thread of its own, and is followed by "ready". */
void before_freeze(void);
void when_frozen(void);
bool after_freeze(int frames_since); /* false once the app is done */

/* The number of the frame that is being drawn or presented. */
extern atomic_int current_frame;

/* Whether the environment variable has that value. */
bool is_told(const char *variable, const char *value);

void start_thread(void *(*run)(void *data), const void *data);
bool threads_are_running(void);
