/* What stands behind vhud.h. */
#include "base/log.h"
#include "include/vhud.h"
#include "inject/clock/waits.h"
#include "inject/control/request.h"
#include "inject/control/status.h"
#include "inject/preload/export.h"
#include "inject/session/session.h"
#include "profiler/app_counters.h"
#include "profiler/recording/marks.h"
#include "profiler/recording/threads.h"

#include "inject/preload/api_hooks.h"
#include <errno.h>
#include <unistd.h>

static void mark(const char *text) {
    marks_add(text ? text : "");
}

static void cpu_begin(const char *name) {
    threads_begin_scope(SCOPE_OF_CPU, name, -1);
}

static void cpu_end(void) {
    threads_end_scope(SCOPE_OF_CPU);
}

static void gpu_begin(const char *name) {
    API_HOOKS_NOTIFY(begin_gpu_scope, name);
}

static void gpu_end(void) {
    API_HOOKS_NOTIFY(end_gpu_scope);
}

static void set_counter(const char *name, double value) {
    if (name && *name) {
        app_counters_set(name, value);
    }
}

static int get_counter(const char *name, double *value) {
    double found = name ? status_read_counter(name) : UNKNOWN;
    if (number_known(found) && value) {
        *value = found;
    }
    return number_known(found);
}

static int command(const char *commands) {
    /* This thread may be the one that is to end a freeze, after a sleep. */
    static THREAD_LOCAL bool is_exempt;
    wait_exempt_thread(!is_exempt);
    is_exempt = true;
    int app_errno = errno;
    char directory[PATH_MAX];
    struct error error;
    struct request *request =
        request_parse(commands ? commands : "",
                      getcwd(directory, sizeof directory) ? directory : ".", false, &error);
    bool is_taken = request != NULL;
    if (is_taken) {
        request_post(request);
        request_release(request);
        session_run_requests();
    } else {
        log_message("vhud_command: %s", error.text);
    }
    errno = app_errno;
    return is_taken;
}

/* An app that was built with a newer header than this vhud finds it absent. */
static const struct vhud_api *get_api(size_t size) {
    static const struct vhud_api api = {mark,    cpu_begin,   cpu_end,     gpu_begin,
                                        gpu_end, set_counter, get_counter, command};
    return size <= sizeof api ? &api : NULL;
}
EXPORT_AS(vhud_get_api, get_api);
