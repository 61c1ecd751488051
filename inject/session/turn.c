#include "inject/session/turn.h"

#include "inject/input/display_lock.h"

#include "base/fork.h"
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_ended;

/* The thread that had the turn is not in the child, and has left the session half changed. */
static void end_if_taken_at_fork(void) {
    if (pthread_mutex_trylock(&lock) == 0) {
        pthread_mutex_unlock(&lock);
    } else {
        has_ended = true;
    }
}

static void watch_forks(void) {
    fork_add_reset(end_if_taken_at_fork);
}

static bool keep_unless_ended(void) {
    display_lock_note_session_lock(true);
    if (has_ended) {
        turn_give_back();
        return false;
    }
    return true;
}

bool turn_take(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (has_ended) {
        return false;
    }
    if (pthread_mutex_trylock(&lock) != 0) {
        display_lock_suspend();
        pthread_mutex_lock(&lock);
        display_lock_resume();
    }
    return keep_unless_ended();
}

bool turn_try(void) {
    return !has_ended && pthread_mutex_trylock(&lock) == 0 && keep_unless_ended();
}

void turn_give_back(void) {
    display_lock_note_session_lock(false);
    pthread_mutex_unlock(&lock);
}

void turn_end(void) {
    has_ended = true;
    turn_give_back();
}

bool turn_has_ended(void) {
    return has_ended;
}
