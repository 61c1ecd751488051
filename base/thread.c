#include "base/thread.h"

#include "base/file.h"

#include <dirent.h>
#include <linux/close_range.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NAME_PREFIX "vhud:"

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *data), void *data) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool is_started = pthread_create(thread, NULL, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (is_started) {
        char full_name[16];
        pthread_setname_np(*thread,
                           text_format(full_name, sizeof full_name, NAME_PREFIX "%s", name));
    }
    return is_started;
}

/* ThreadSanitizer would take equal numbers in two tables for one file. */
void thread_leave_descriptors(void) {
#ifndef __SANITIZE_THREAD__
    syscall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE);
#endif
}

pid_t thread_own_id(void) {
    return (pid_t)syscall(SYS_gettid);
}

bool thread_exists(pid_t id) {
    return syscall(SYS_tgkill, getpid(), id, 0) == 0;
}

/* The kernel's own encoding, since pthread_getcpuclockid needs a pthread_t. */
clockid_t thread_cpu_clock(pid_t id) {
    const unsigned run_time_of_thread = 6;
    return (clockid_t)(~(unsigned)id << 3 | run_time_of_thread);
}

struct thread_name thread_read_name(pid_t id) {
    struct thread_name name = {""};
    char path[48];
    file_read_start(text_format(path, sizeof path, "/proc/self/task/%d/comm", id), name.text,
                    sizeof name.text);
    name.text[strcspn(name.text, "\n")] = '\0';
    return name;
}

bool thread_name_is_vhuds(const struct thread_name *name) {
    return text_starts_with(name->text, NAME_PREFIX);
}

bool thread_for_each(void (*visit)(pid_t id, void *data), void *data) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(threads));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0) {
            visit(id, data);
        }
    }
    closedir(threads);
    return true;
}

bool thread_start_detached(const char *name, void *(*run)(void *data), void *data) {
    pthread_t thread;
    return thread_start(&thread, name, run, data) && pthread_detach(thread) == 0;
}

bool thread_mutex_is_locked(pthread_mutex_t *mutex) {
    if (pthread_mutex_trylock(mutex) != 0) {
        return true;
    }
    pthread_mutex_unlock(mutex);
    return false;
}

/* The line starts "ID (NAME) STATE". */
static bool is_apps_and_alive(const char *folder) {
    char line[320];
    text_format(line, sizeof line, "%s/stat", folder);
    const char *name_end = file_read_start(line, line, 64) ? strrchr(line, ')') : NULL;
    return name_end && !text_starts_with(name_end, ") Z") && !strstr(line, "(" NAME_PREFIX);
}

bool thread_main_has_ended(void) {
    return !is_apps_and_alive("/proc/self") && access("/proc/self/stat", R_OK) == 0;
}

static void note_if_apps_and_alive(pid_t id, void *data) {
    bool *has_found = data;
    char folder[32];
    text_format(folder, sizeof folder, "/proc/self/task/%d", id);
    *has_found = *has_found || is_apps_and_alive(folder);
}

bool thread_app_has_ended(void) {
    bool has_found = false;
    return thread_main_has_ended() && thread_for_each(note_if_apps_and_alive, &has_found) &&
           !has_found;
}
