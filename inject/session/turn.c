#include "inject/session/turn.h"

#include "gl/context.h"
#include "inject/input/xlib.h"
#include "inject/session/capture.h"

#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL void *locked_display;
static atomic_bool has_ended;

/*
 * Mesa's EGL goes past Xlib, so its apps may present while another thread keeps the display locked.
 * There vhud needs the display only to set the keys up, and for a freeze.
 */
static void *find_display_to_lock(const struct surface *surface) {
    if (surface->glx_display || surface->native.kind != NATIVE_XLIB) {
        return surface->glx_display;
    }
    bool is_mesa = gl_current && strstr(gl_current->driver, "Mesa");
    bool needs_it = !is_mesa || !surface->has_tried_route || capture_is_pending();
    return needs_it ? surface->native.display : NULL;
}

/* The thread that had the turn is not in the child, and has left the session half changed. */
static void end_if_taken_at_fork(void) {
    if (pthread_mutex_trylock(&lock) == 0) {
        pthread_mutex_unlock(&lock);
    } else {
        has_ended = true;
    }
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, end_if_taken_at_fork);
}

static bool keep_unless_ended(void) {
    if (has_ended) {
        turn_give_back();
        return false;
    }
    return true;
}

bool turn_take(const struct surface *surface) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (has_ended) {
        return false;
    }
    locked_display = surface ? find_display_to_lock(surface) : NULL;
    if (locked_display) {
        XLIB(XLockDisplay)(locked_display);
    }
    pthread_mutex_lock(&lock);
    return keep_unless_ended();
}

bool turn_try(void) {
    return !has_ended && pthread_mutex_trylock(&lock) == 0 && keep_unless_ended();
}

void turn_give_back(void) {
    void *display = locked_display;
    locked_display = NULL;
    pthread_mutex_unlock(&lock);
    if (display) {
        XLIB(XUnlockDisplay)(display);
    }
}

void turn_end(void) {
    has_ended = true;
    turn_give_back();
}

bool turn_has_ended(void) {
    return has_ended;
}
