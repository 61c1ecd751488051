/* A library of its own, as a driver is. */
#pragma once

#include <pthread.h>

const char *stand_in_vendor(void);
int stand_in_destroy(pthread_mutex_t *mutex);
