#include "profiler/live/run_queue.h"

#include "base/driver_threads.h"
#include "base/file.h"
#include "base/real_time.h"
#include "base/thread.h"

#include <stdlib.h>

static void add_thread(pid_t id, void *data) {
    struct run_queue_totals *totals = data;
    char path[64];
    char line[96];
    text_format(path, sizeof path, "/proc/self/task/%d/schedstat", id);
    if (id != thread_own_id() && !driver_threads_include(id) &&
        file_read_start(path, line, sizeof line)) {
        char *rest;
        totals->running_ms += ns_to_ms(strtoll(line, &rest, 10));
        totals->queued_ms += ns_to_ms(strtoll(rest, NULL, 10));
    }
}

struct run_queue_totals run_queue_read(void) {
    struct run_queue_totals totals = {0};
    thread_for_each(add_thread, &totals);
    return totals;
}

/* Threads that hardly ran, or that have ended, say nothing of those that did the work. */
double run_queue_stretch(struct run_queue_totals before, struct run_queue_totals after) {
    const double min_running_ms = 20;
    double running_ms = after.running_ms - before.running_ms;
    double queued_ms = after.queued_ms - before.queued_ms;
    return running_ms > min_running_ms && queued_ms > 0 ? 1 + queued_ms / running_ms : 1;
}
