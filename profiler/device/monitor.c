#include "profiler/device/monitor.h"

#include "base/fork.h"
#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/thread.h"
#include "profiler/device/drm.h"
#include "profiler/device/nvml.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    POLL_MS = 500,
    STALE_MS = 2000,
    EXIT_TIMEOUT_MS = 200,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device_loads latest;
static int64_t polled_ns;

/* Set before the thread starts. */
static char renderer_name[96];
static bool wants_nvml;
static pthread_t thread;
static bool has_thread; /* that is yet to be joined */

static _Atomic int64_t requested_ns;
static atomic_bool is_running;
static atomic_bool is_polling;
static atomic_bool is_stopped;

static double ms_since(int64_t ns) {
    return ns_to_ms(real_time_ns() - ns);
}

/* So that NVML is not torn down under a call. */
static void stop_at_exit(void) {
    is_stopped = true;
    for (int ms = 0; is_polling && !fork_skipped_resets() && ms < EXIT_TIMEOUT_MS; ms++) {
        poll(NULL, 0, 1);
    }
}

static bool open_nvml(void) {
    static bool will_stop;
    struct error error = {0};
    bool is_open = wants_nvml && nvml_open(&error);
    if (wants_nvml && !is_open) {
        log_debug(LOG_DRIVER, "NVML gives no loads: %s", error.text);
    }
    if (is_open && !will_stop) {
        will_stop = atexit(stop_at_exit) == 0;
    }
    return is_open;
}

static void poll_once(struct drm_reader *drm, bool has_nvml) {
    struct device_loads loads = {0};
    drm_read(drm, real_time_ns(), &loads);
    is_polling = true;
    if (has_nvml && !is_stopped) {
        nvml_read(renderer_name, &loads);
    }
    is_polling = false;
    pthread_mutex_lock(&lock);
    latest = loads;
    polled_ns = real_time_ns();
    pthread_mutex_unlock(&lock);
    /* The app has a context by now, so a source that is absent will stay so. */
    if (!has_nvml && !loads.count && !loads.advice && !loads.memory_source && !drm->engines.count) {
        log_debug(LOG_DRIVER, "it reports no load or memory, so the polling stops");
        is_stopped = true;
    }
}

static void *run(void *unused) {
    struct drm_reader drm = {0};
    bool has_nvml = open_nvml();
    while (!is_stopped && ms_since(requested_ns) < STALE_MS) {
        poll_once(&drm, has_nvml);
        poll(NULL, 0, is_stopped ? 0 : POLL_MS);
    }
    drm_finish(&drm);
    is_running = false;
    return unused;
}

static void join_thread(void) {
    if (has_thread) {
        pthread_join(thread, NULL);
    }
    has_thread = false;
}

/* A child reads no loads, since the thread may have been inside NVML. */
static void reset_after_fork(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    latest = (struct device_loads){0};
    has_thread = false;
    is_polling = false;
    is_stopped = true;
}

void device_monitor_stop(void) {
    is_stopped = true;
    if (!fork_skipped_resets()) {
        join_thread();
    }
}

void device_monitor_read(const char *renderer, bool has_nvml, struct device_loads *loads) {
    *loads = (struct device_loads){0};
    requested_ns = real_time_ns();
    if (!is_running && !is_stopped) {
        text_format(renderer_name, sizeof renderer_name, "%s", renderer);
        /* NVML would wake a GPU that the app does not use. */
        wants_nvml = has_nvml;
        fork_add_reset(reset_after_fork);
        join_thread();
        is_running = true;
        has_thread = (has_nvml || access("/dev/dri", F_OK) == 0) &&
                     thread_start(&thread, "loads", run, NULL);
        if (!has_thread) {
            is_stopped = true;
        }
    }
    pthread_mutex_lock(&lock);
    *loads = latest;
    bool is_stale = ms_since(polled_ns) > STALE_MS;
    pthread_mutex_unlock(&lock);
    loads->memory_source = is_stale ? LOAD_SOURCE_NONE : loads->memory_source;
    for (size_t i = 0; is_stale && i < loads->count; i++) {
        loads->items[i].percent = UNKNOWN;
    }
}
