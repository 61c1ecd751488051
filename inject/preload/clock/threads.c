/* pthread_create, to find the CPU clocks of the driver's threads. The app's start as they would. */
#include "base/driver_library.h"
#include "base/driver_threads.h"
#include "base/elf_object.h"
#include "base/fork.h"
#include "base/sandbox.h"
#include "inject/preload/clock/libc.h"

#include <pthread.h>
#include <stdlib.h>

struct thread_start {
    void *(*run)(void *data);
    void *data;
};

/* A thread that is not in the child may have held the loader's lock. */
static bool is_forked;

static void note_fork(void) {
    is_forked = true;
}

static void *start_driver_thread(void *data) {
    struct thread_start start = *(struct thread_start *)data;
    free(data);
    if (!sandbox_is_on()) {
        driver_threads_add_own();
    }
    return start.run(start.data);
}

static int hook_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *data), void *data) {
    fork_add_hook_reset(note_fork);
    struct elf_object object;
    bool is_drivers =
        !is_forked && elf_find_by_address((void *)run, &object) && is_driver_library(object.path);
    struct thread_start *start = is_drivers ? malloc(sizeof *start) : NULL;
    if (!start) {
        return LIBC(pthread_create)(thread, attributes, run, data);
    }
    *start = (struct thread_start){run, data};
    int error = LIBC(pthread_create)(thread, attributes, start_driver_thread, start);
    if (error) {
        free(start);
    }
    return error;
}
LIBC_EXPORT_SINCE_2_1(pthread_create);
