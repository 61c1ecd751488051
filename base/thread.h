/* vhud's own threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* With every signal blocked, since the app's signals must go to its own threads. */
bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data);
