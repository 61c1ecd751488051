#include "base/driver_threads.h"

#include "base/array.h"
#include "base/code_owner.h"
#include "base/elf_object.h"
#include "base/fork.h"
#include "base/real_time.h"
#include "base/text.h"
#include "base/thread.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    MAX_THREADS = 256,
    RUN_TIME_PER_BUSY_TIME = 200,
    WORDS_TO_START_FUNCTION = 160,
};

enum thread_kind {
    THREAD_NONE,
    THREAD_STARTING,
    THREAD_UNREAD, /* it names itself only after it has started */
    THREAD_OF_QUEUE,
    THREAD_OTHER,
};

static struct driver_thread {
    _Atomic(enum thread_kind) kind;
    _Atomic pid_t id;
    atomic_bool is_busy_helper;
    _Atomic int64_t cpu_ns;
    int64_t polled_cpu_ns;
} threads[MAX_THREADS];

static atomic_size_t used; /* no slot beyond these has ever been taken */
static _Atomic int64_t helper_ns;
static _Atomic int64_t all_ns;
static atomic_bool renders_in_software;

static void reset_in_child(void) {
    memset(threads, 0, used * sizeof *threads);
    used = 0;
}

static void add(pid_t id) {
    fork_add_hook_reset(reset_in_child);
    for (size_t i = 0; i < MAX_THREADS; i++) {
        struct driver_thread *thread = &threads[i];
        enum thread_kind none = THREAD_NONE;
        if (!atomic_compare_exchange_strong(&thread->kind, &none, THREAD_STARTING)) {
            continue;
        }
        thread->id = id;
        thread->cpu_ns = 0;
        thread->polled_cpu_ns = 0;
        thread->kind = THREAD_UNREAD;
        for (size_t seen = used; seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1);) {
        }
        return;
    }
}

void driver_threads_add_own(void) {
    add(thread_own_id());
}

static enum thread_kind find_kind(pid_t id) {
    for (size_t i = 0; i < used; i++) {
        enum thread_kind kind = threads[i].kind;
        if (kind >= THREAD_UNREAD && threads[i].id == id) {
            return kind;
        }
    }
    return THREAD_NONE;
}

bool driver_threads_include(pid_t id) {
    return find_kind(id) != THREAD_NONE;
}

bool driver_threads_is_renderer(pid_t id) {
    return renders_in_software && find_kind(id) == THREAD_OTHER;
}

/* glibc's record of a thread holds its start function, a little after its robust list. */
static void add_if_drivers(pid_t id, void *data) {
    (void)data;
    const void *record[WORDS_TO_START_FUNCTION] = {0};
    struct iovec own = {record, sizeof record};
    struct iovec threads_own = {NULL, sizeof record};
    if (driver_threads_include(id) ||
        syscall(SYS_get_robust_list, id, &threads_own.iov_base, &(size_t){0}) != 0) {
        return;
    }
    process_vm_readv(getpid(), &own, 1, &threads_own, 1, 0);
    for (size_t i = 0; i < COUNT_OF(record); i++) {
        if (code_owner_of(record[i]) == CODE_OF_DRIVER) {
            add(id);
            return;
        }
    }
}

static bool is_nvidias(const struct elf_object *object, void *data) {
    (void)data;
    return strstr(object->path, "/libnvidia-") != NULL;
}

/* As it starts up, NVIDIA's driver takes pthread_create from libc itself, past any hook. */
static void add_unseen(void) {
    if (elf_for_each_object(is_nvidias, NULL)) {
        thread_for_each(add_if_drivers, NULL);
    }
}

/* False if the thread has ended. */
static bool read_clock(struct driver_thread *thread) {
    struct timespec time;
    if (real_time_read(thread_cpu_clock(thread->id), &time) != 0) {
        return false;
    }
    int64_t ns = timespec_to_ns(&time) - atomic_exchange(&thread->cpu_ns, timespec_to_ns(&time));
    all_ns += ns;
    helper_ns += thread->is_busy_helper ? ns : 0;
    return true;
}

/* Mesa calls the threads of its work queues PROCESS:QUEUE. */
static void read_name(struct driver_thread *thread) {
    struct thread_name name = thread_read_name(thread->id);
    if (text_starts_with(name.text, "llvmpipe-")) {
        renders_in_software = true;
    }
    thread->kind = strchr(name.text, ':') ? THREAD_OF_QUEUE : THREAD_OTHER;
}

void driver_threads_poll(void) {
    static int64_t polled_ns;
    int64_t now_ns = real_time_ns();
    int64_t min_busy_ns = polled_ns ? (now_ns - polled_ns) / RUN_TIME_PER_BUSY_TIME : 0;
    if (!polled_ns) {
        add_unseen();
    }
    polled_ns = now_ns;
    for (size_t i = 0; i < used; i++) {
        if (threads[i].kind == THREAD_UNREAD) {
            read_name(&threads[i]);
        }
    }
    for (struct driver_thread *thread = threads; thread < threads + used; thread++) {
        if (thread->kind <= THREAD_UNREAD) {
            continue;
        }
        bool is_alive = read_clock(thread);
        bool is_helper = thread->kind == THREAD_OF_QUEUE || !renders_in_software;
        thread->is_busy_helper =
            is_alive && is_helper && thread->cpu_ns - thread->polled_cpu_ns >= min_busy_ns;
        thread->polled_cpu_ns = thread->cpu_ns;
        thread->kind = is_alive ? thread->kind : THREAD_NONE;
    }
}

int64_t driver_threads_helper_ns(void) {
    for (size_t i = 0; i < used; i++) {
        if (threads[i].is_busy_helper) {
            read_clock(&threads[i]);
        }
    }
    return helper_ns;
}

int64_t driver_threads_all_ns(void) {
    for (size_t i = 0; i < used; i++) {
        if (threads[i].kind >= THREAD_UNREAD) {
            read_clock(&threads[i]);
        }
    }
    return all_ns;
}
