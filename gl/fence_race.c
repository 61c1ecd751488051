#include "gl/fence_race.h"

#include "base/elf_object.h"
#include "base/sandbox.h"
#include "base/thread.h"

#include <errno.h>

/* Not if the holder is this thread, or was lost in a fork. glibc clears the owner first. */
static bool will_be_unlocked(const pthread_mutex_t *mutex) {
    int app_errno = errno;
    pid_t owner = mutex->__data.__owner;
    bool will = owner == 0 || (owner != thread_own_id() && thread_exists(owner));
    errno = app_errno;
    return will;
}

static int destroy_once_unlocked(pthread_mutex_t *mutex) {
    bool must_wait = thread_mutex_is_locked(mutex) && !sandbox_is_on() && will_be_unlocked(mutex);
    if (must_wait && pthread_mutex_lock(mutex) == 0) {
        pthread_mutex_unlock(mutex);
    }
    return pthread_mutex_destroy(mutex);
}

static bool rebind_if_llvmpipe(const struct elf_object *object, void *data) {
    const struct elf_object *gl_driver = data;
    if (object->dynamic == gl_driver->dynamic || elf_has_name(object, "libvulkan_lvp.so")) {
        elf_redirect(object, "pthread_mutex_destroy", destroy_once_unlocked);
    }
    return false;
}

void gl_fence_race_close(const char *vendor) {
    struct elf_object gl_driver;
    if (!sandbox_is_on() && elf_find_by_address(vendor, &gl_driver)) {
        elf_for_each_object(rebind_if_llvmpipe, &gl_driver);
    }
}
