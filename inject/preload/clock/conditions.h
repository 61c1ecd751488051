/*
 * Condition variables. A thread that has timed out no longer counts as waiting, so a signal that is
 * sent before it waits again would be lost. Signals are therefore counted.
 */
#pragma once

#include "inject/preload/clock/libc.h"

#include <pthread.h>

/* On x86, the oldest version has another layout. Its callers reach libc directly. */
#if (defined(__x86_64__) || defined(__i386__)) && !defined(SECOND_TIME_ABI)
#define CONDITION_EXPORT(name) LIBC_EXPORT_VERSION(name, nptl, "@@GLIBC_2.3.2")
#else
#define CONDITION_EXPORT(name) LIBC_EXPORT(name)
#endif

clockid_t conditions_clock(const pthread_cond_t *condition);

/* These take a pthread_cond_t or a cnd_t. Two conditions may share a count. */
unsigned conditions_count_signals(const void *condition);

/* False if there may have been a signal since the count was `signals`. */
bool conditions_may_wait_again(const void *condition, unsigned signals, struct timed_wait *wait);
