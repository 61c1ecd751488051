#include "inject/session/idle_thread.h"

#include "base/fork.h"
#include "base/log.h"
#include "base/thread.h"
#include "inject/session/parts/lock.h"

#include <poll.h>
#include <stdatomic.h>

enum {
    LOOK_FOR_APP_MS = 2000,
};

static int (*serve_callback)(void);
static bool has_tried;
static bool is_started;
static atomic_bool must_stop;
static pthread_t thread;

static void *run(void *unused) {
    for (int slept_ms = 0; !must_stop && !session_has_ended();) {
        int ms = serve_callback();
        poll(NULL, 0, ms);
        slept_ms = (slept_ms + ms) % LOOK_FOR_APP_MS;
        if (slept_ms < ms && thread_app_has_ended()) {
            break;
        }
    }
    return unused;
}

static void reset_in_child(void) {
    has_tried = false;
    is_started = false;
}

void idle_thread_start(int (*serve)(void)) {
    if (has_tried) {
        return;
    }
    has_tried = true;
    fork_add_reset(reset_in_child);
    serve_callback = serve;
    is_started = thread_start(&thread, "idle", run, NULL);
    if (!is_started) {
        log_message("keys will need a frame of the app's: cannot start a thread");
    }
}

void idle_thread_stop(void) {
    if (is_started && !fork_skipped_resets()) {
        must_stop = true;
        pthread_join(thread, NULL);
        is_started = false;
    }
}
