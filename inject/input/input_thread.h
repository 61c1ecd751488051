/* A thread that serves one source of input, however slow the app's frames are. */
#pragma once

#include "base/descriptor.h"

#include <pthread.h>
#include <stdatomic.h>

/*
 * Handles what has arrived. Returns how soon it must run again, which is at most `longest_ms`, or
 * INPUT_THREAD_ENDS.
 */
typedef int input_thread_serve(void *data, int longest_ms);

enum {
    INPUT_THREAD_ENDS = -1
};

struct input_thread {
    pthread_t thread;
    bool is_started;
    atomic_bool must_stop;
    /* Sockets, since one eventfd cannot be told from another that has taken its number. */
    struct descriptor inner;
    struct descriptor outer;
    int source;
    input_thread_serve *serve;
    void *data;
};

/* Calls `serve` whenever `source` can be read, the thread is woken, or its time has come. */
bool input_thread_start(struct input_thread *thread, const char *name, int source,
                        input_thread_serve *serve, void *data);

/* Joins it. Accepts one that is not running. */
void input_thread_stop(struct input_thread *thread);

/* False once the app has closed its descriptors. */
bool input_thread_is_intact(const struct input_thread *thread);

void input_thread_wake(const struct input_thread *thread);

/* The frozen thread sleeps in input_thread_wait until input_thread_notify or the timeout. */
void input_thread_notify(const struct input_thread *thread);
void input_thread_wait(const struct input_thread *thread, int timeout_ms);
