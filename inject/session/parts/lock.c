#include "inject/session/parts/lock.h"

#include "base/fork.h"
#include "base/symbol.h"
#include "inject/input/display_lock.h"

#include <assert.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_ended;
static THREAD_LOCAL bool is_held;

/* The thread that held it is not in the child, and has left the session half changed. */
static void end_if_held_at_fork(void) {
    if (pthread_mutex_trylock(&mutex) == 0) {
        pthread_mutex_unlock(&mutex);
    } else {
        has_ended = true;
    }
}

static void watch_forks(void) {
    fork_add_reset(end_if_held_at_fork);
}

static bool keep_unless_ended(void) {
    is_held = true;
    display_lock_note_session_lock(true);
    if (has_ended) {
        session_unlock();
    }
    return is_held;
}

bool session_lock(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    assert(!is_held);
    if (has_ended) {
        return false;
    }
    pthread_once(&once, watch_forks);
    if (pthread_mutex_trylock(&mutex) != 0) {
        display_lock_suspend();
        pthread_mutex_lock(&mutex);
        display_lock_resume();
    }
    return keep_unless_ended();
}

bool session_try_lock(void) {
    return !has_ended && pthread_mutex_trylock(&mutex) == 0 && keep_unless_ended();
}

void session_unlock(void) {
    assert(is_held);
    is_held = false;
    display_lock_note_session_lock(false);
    pthread_mutex_unlock(&mutex);
}

bool session_is_locked(void) {
    return is_held;
}

void session_retire_lock(void) {
    assert(is_held);
    has_ended = true;
}

bool session_has_ended(void) {
    return has_ended;
}
