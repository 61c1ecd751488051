#include "base/loader_error.h"

#include "base/symbol.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static THREAD_LOCAL unsigned depth;
static THREAD_LOCAL bool is_held;
static pthread_key_t message_key;

char *loader_error_read(void) {
    return SYMBOL_ONCE(symbol_in_loader, dlerror)();
}

/*
 * The loader cannot be given a message back, so this error stands for the held one. The app's next
 * call replaces it, as it would have replaced its own. Unlike dlsym, dlinfo takes no lock.
 */
static void raise_placeholder(void) {
    dlinfo(&message_key, -1, &(int){0});
}

static bool is_placeholder(const char *message) {
    return is_held && strstr(message, "dlinfo");
}

static void create_key(void) {
    pthread_key_create(&message_key, free);
}

char *loader_error_take(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char *message = loader_error_read();
    if (depth > 0) {
        return message;
    }
    char *copy = message && !is_placeholder(message) ? strdup(message) : NULL;
    if (copy) {
        pthread_once(&once, create_key);
        free(pthread_getspecific(message_key));
        pthread_setspecific(message_key, copy);
    }
    message = copy || (message && is_held) ? pthread_getspecific(message_key) : message;
    is_held = false;
    return message;
}

void loader_error_hold(void) {
    if (depth == 0) {
        int app_errno = errno;
        is_held = loader_error_take() != NULL;
        errno = app_errno;
    }
    depth++;
}

void loader_error_restore(void) {
    assert(depth > 0);
    int app_errno = errno;
    if (--depth == 0 && is_held) {
        raise_placeholder();
    } else if (depth == 0) {
        loader_error_read();
    }
    errno = app_errno;
}
