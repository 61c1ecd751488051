/* What a thread of this process is waiting for, as /proc tells it. */
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <sys/types.h>

/* All zero for a thread that runs, sleeps or does I/O, and where /proc does not say. */
struct thread_wait {
    uintptr_t futex;        /* the word of a lock, a condition, a semaphore or a join */
    pid_t joined;           /* the thread whose end it waits for */
    pthread_mutex_t *mutex; /* where the futex may be a mutex's */
    pid_t mutex_owner;
};

struct thread_wait thread_wait_read(pid_t thread);
