#include "profiler/hitch/busy_threads.h"

#include "base/driver_threads.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/text.h"
#include "base/thread.h"

#include <string.h>
#include <unistd.h>

/* A thread starts with the process's name, which setproctitle fills with arguments. */
static void note_app_thread(struct busy_threads *threads, pid_t id, int64_t ns) {
    struct busy_summary *summary = &threads->summary;
    if (id != threads->named) {
        struct thread_name name = thread_read_name(id);
        if (thread_name_is_vhuds(&name)) {
            return;
        }
        bool is_title = strcmp(name.text, thread_read_name(getpid()).text) == 0;
        text_format(summary->app_name, sizeof summary->app_name, "%s", is_title ? "" : name.text);
    }
    threads->named = id;
    summary->app_ns = ns;
}

/* One that has started since the first look has done all of its work since. */
static const struct busy_thread *find_or_add(struct busy_threads *threads, pid_t id,
                                             int64_t cpu_ns) {
    ARRAY_FOR_EACH (thread, &threads->all) {
        if (thread->id == id) {
            return thread;
        }
    }
    struct busy_thread *added = ARRAY_PUSH(&threads->all);
    if (added) {
        *added = (struct busy_thread){id, threads->first_look_ns ? 0 : cpu_ns};
    }
    return added;
}

static void look_at(pid_t id, void *data) {
    struct busy_threads *threads = data;
    struct busy_summary *summary = &threads->summary;
    int64_t cpu_ns = id == threads->waiting ? 0 : real_time_read_ns(thread_cpu_clock(id));
    const struct busy_thread *thread = cpu_ns ? find_or_add(threads, id, cpu_ns) : NULL;
    int64_t ns = thread ? cpu_ns - thread->first_ns : 0;
    if (driver_threads_is_renderer(id)) {
        summary->renderer_ns = MAX_OF(summary->renderer_ns, ns);
    } else if (driver_threads_include(id)) {
        summary->driver_ns = MAX_OF(summary->driver_ns, ns);
    } else if (ns > summary->app_ns) {
        note_app_thread(threads, id, ns);
    }
}

void busy_threads_look(struct busy_threads *threads, pid_t waiting) {
    int64_t now_ns = real_time_ns();
    threads->waiting = waiting;
    thread_for_each(look_at, threads);
    threads->first_look_ns = threads->first_look_ns ? threads->first_look_ns : now_ns;
    threads->summary.watched_ns = now_ns - threads->first_look_ns;
}

void busy_threads_finish(struct busy_threads *threads) {
    ARRAY_FINISH(&threads->all);
    *threads = (struct busy_threads){0};
}
