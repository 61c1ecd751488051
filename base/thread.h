/* vhud's own threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

/* With every signal blocked, since the app's signals must go to its own threads. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *data), void *data);

/* The same, for one that nobody joins. */
bool thread_start_detached(const char *name, void *(*run)(void *data), void *data);

/*
 * Gives the calling thread an empty table of descriptors. What it opens then takes no number that
 * the app expects to get, and the app cannot close it. The thread can no longer log, and must not
 * be the process's last.
 */
void thread_leave_descriptors(void);

/* By the kernel's id, among the threads of this process. */
pid_t thread_own_id(void);
bool thread_exists(pid_t id);
clockid_t thread_cpu_clock(pid_t id);

struct thread_name {
    char text[16];
};

/* "" for a thread that has ended. */
struct thread_name thread_read_name(pid_t id);
bool thread_name_is_vhuds(const struct thread_name *name);

/* False if the threads cannot be listed. */
bool thread_for_each(void (*visit)(pid_t id, void *data), void *data);

/* It cannot tell which thread holds the mutex. */
bool thread_mutex_is_locked(pthread_mutex_t *mutex);

bool thread_main_has_ended(void);

/* Whether the app's threads have all left, so that only vhud's keep the process alive. */
bool thread_app_has_ended(void);
