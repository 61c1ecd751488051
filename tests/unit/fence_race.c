/* The driver waits for a mutex's holder before it destroys it, but never for ever. */
#include "gl/fence_race.h"
#include "tests/unit/stand_in_driver.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

struct fence {
    pthread_mutex_t mutex;
    atomic_bool is_signalled;
};

static void *signal_slowly(void *data) {
    struct fence *fence = data;
    pthread_mutex_lock(&fence->mutex);
    fence->is_signalled = true;
    usleep(100000);
    pthread_mutex_unlock(&fence->mutex);
    return NULL;
}

TEST(a_drivers_mutex_is_destroyed_once_its_holder_has_let_go) {
    struct fence fence = {PTHREAD_MUTEX_INITIALIZER};
    gl_fence_race_close(stand_in_vendor());
    pthread_t thread;
    pthread_create(&thread, NULL, signal_slowly, &fence);
    while (!fence.is_signalled) {
        sched_yield();
    }
    assert_int_equal(stand_in_destroy(&fence.mutex), 0);
    pthread_join(thread, NULL);
}

TEST(a_driver_does_not_wait_for_itself_or_for_a_thread_lost_in_a_fork) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    gl_fence_race_close(stand_in_vendor());
    pthread_mutex_lock(&mutex);
    assert_int_equal(stand_in_destroy(&mutex), EBUSY);
    pid_t child = fork();
    if (child == 0) {
        _exit(stand_in_destroy(&mutex));
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(WEXITSTATUS(status), EBUSY);
    pthread_mutex_unlock(&mutex);
}
