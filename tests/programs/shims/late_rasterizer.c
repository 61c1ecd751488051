/*
 * The schedule that shows llvmpipe's race, given one raster thread: that thread loses the CPU while
 * it holds a fence's lock, and the app's thread looks at the fence only then.
 */
#include "tests/programs/shims/shim.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    APP_DELAY_US = 500,
    RASTER_DELAY_US = 3000,
};

static _Thread_local bool has_woken_a_thread;

static bool is_app_thread(void) {
    return gettid() == getpid();
}

int pthread_cond_signal(pthread_cond_t *cond) {
    has_woken_a_thread = is_app_thread();
    return REAL(pthread_cond_signal)(cond);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    int result = REAL(pthread_mutex_unlock)(mutex);
    if (has_woken_a_thread) {
        has_woken_a_thread = false;
        usleep(APP_DELAY_US);
    }
    return result;
}

int pthread_cond_broadcast(pthread_cond_t *cond) {
    int result = REAL(pthread_cond_broadcast)(cond);
    if (!is_app_thread()) {
        usleep(RASTER_DELAY_US);
    }
    return result;
}

/* It reports the race, and then waits it out, so that the heap stays whole. */
int pthread_mutex_destroy(pthread_mutex_t *mutex) {
    if (pthread_mutex_trylock(mutex) != 0) {
        puts("freed while locked");
        pthread_mutex_lock(mutex);
    }
    pthread_mutex_unlock(mutex);
    return REAL(pthread_mutex_destroy)(mutex);
}
