#include "inject/process/quitting.h"

#include "base/array.h"
#include "base/fork.h"
#include "base/log.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/slow_path.h"
#include "base/symbol.h"
#include "base/thread.h"
#include "inject/process/thread_wait.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* None of these ends a handler. */
enum {
    POLL_MS = 5,
    CALLS_RETURN_MS = 20, /* for the GL calls that other threads are in */
    MAX_JOINS = 8,
    MAIN_PRESENT_TIMEOUT_MS = 1000,
    /* Paused threads go on during a wait that lasts so long, and for good after so long a run. */
    RELEASE_BLOCKED_MS = 500,
    RELEASE_RUNNING_MS = 10000,
    /* Likewise, the user is told what the process waits for. */
    REPORT_BLOCKED_MS = 10000,
    REPORT_RUNNING_MS = 30000,
};

static const struct {
    int number;
    const char *name;
} crashes[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGABRT, "SIGABRT"},
    {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"}, {SIGTRAP, "SIGTRAP"},
};

enum exit_state {
    EXIT_NOT_BEGUN,
    EXIT_BEGUN_BY_APP,
    EXIT_BEGUN_BY_VHUD,
};

static _Atomic(enum exit_state) exit_state;
static sigset_t app_mask;
static int quit_status;

static atomic_bool main_presents;
static atomic_bool is_offered_to_main;
static _Atomic pid_t exit_thread;
static bool has_interrupted_app; /* the exit thread is the app's, and may hold its mutexes */
static _Atomic pid_t joined_thread;
static _Atomic uintptr_t awaited_futex; /* the last that the handlers have waited on for long */
static atomic_bool releases_all;
static atomic_bool releases_crashed;
static THREAD_LOCAL bool is_released;

static bool is_quitting(void) {
    return exit_state == EXIT_BEGUN_BY_VHUD && !fork_skipped_resets();
}

static void reset_after_fork(void) {
    exit_state = EXIT_NOT_BEGUN;
}

/* False if the exit has begun already. */
static bool begin_exit(enum exit_state state) {
    enum exit_state expected = EXIT_NOT_BEGUN;
    fork_add_reset(reset_after_fork);
    return !fork_skipped_resets() && atomic_compare_exchange_strong(&exit_state, &expected, state);
}

void quitting_note_signal_mask(void) {
    pthread_sigmask(SIG_SETMASK, NULL, &app_mask);
}

void quitting_begin(void) {
    /* A thread that is in the driver while that is torn down crashes, so each pauses at its next
     * call. */
    slow_path_change(false, begin_exit(EXIT_BEGUN_BY_VHUD));
}

/* What the last thread of a chain of joins waits for. `joined` is that thread, or 0. */
static struct thread_wait follow_joins(void) {
    struct thread_wait wait = thread_wait_read(exit_thread);
    pid_t last = 0;
    for (int joins = 0; wait.joined && joins < MAX_JOINS; joins++) {
        last = wait.joined;
        wait = thread_wait_read(last);
    }
    wait.joined = last;
    return wait;
}

/* Read afresh, since the caller may just have ended their wait. */
static bool handlers_are_blocked(void) {
    uintptr_t futex = awaited_futex;
    return futex && follow_joins().futex == futex;
}

/*
 * The app would have stopped its workers before it exits. One that now touches what the handlers
 * have freed, such as a mapped buffer, stands still for as long as they can do without it.
 */
static void park_crashed_thread(void) {
    pid_t own = thread_own_id();
    while (own != exit_thread && own != joined_thread && !releases_crashed &&
           !handlers_are_blocked()) {
        poll(NULL, 0, POLL_MS);
    }
}

static void report_crash(int number) {
    if ((number == SIGSEGV || number == SIGBUS) && is_quitting()) {
        park_crashed_thread();
    }
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        if (crashes[i].number == number && is_quitting()) {
            log_message("quit: the app crashed with %s before its exit handlers had finished",
                        crashes[i].name);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

bool quitting_is_crash_reporter(void (*handler)(int number)) {
    return handler == report_crash;
}

/* Only where the signal would have killed the app unseen, as it still does. */
static void watch_crashes(void) {
    struct sigaction reporting = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction action;
        if (sigaction(crashes[i].number, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            sigaction(crashes[i].number, &reporting, NULL);
        }
    }
}

/* The app's handlers for these would only ask its main loop, which is over, to stop. */
static void let_signals_end_process(void) {
    static const int numbers[] = {SIGINT, SIGTERM};
    sigset_t unblocked;
    sigemptyset(&unblocked);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            signal(numbers[i], SIG_DFL);
        }
        sigaddset(&unblocked, numbers[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &unblocked, NULL);
}

static void report_wait(struct thread_wait wait) {
    char what[64] = "have not finished";
    if (wait.joined) {
        text_format(what, sizeof what, "are waiting for thread %d to end", wait.joined);
    } else if (wait.futex) {
        text_format(what, sizeof what, "are waiting for a lock or a condition");
    }
    let_signals_end_process();
    log_message("quit: the app's exit handlers, on thread %d, %s; Ctrl-C or SIGTERM ends the app",
                exit_thread, what);
}

static void *watch_handlers(void *unused) {
    int64_t began_ns = real_time_ns();
    int64_t blocked_ns = began_ns;
    uintptr_t last_futex = 0;
    bool has_reported = false;
    while (thread_exists(exit_thread)) {
        struct thread_wait wait = follow_joins();
        int64_t now_ns = real_time_ns();
        blocked_ns = wait.futex && wait.futex == last_futex ? blocked_ns : now_ns;
        last_futex = wait.futex;
        double blocked_ms = ns_to_ms(now_ns - blocked_ns);
        double running_ms = ns_to_ms(now_ns - began_ns);
        joined_thread = wait.joined;
        if (blocked_ms > RELEASE_BLOCKED_MS) {
            awaited_futex = wait.futex;
        }
        releases_all = running_ms > RELEASE_RUNNING_MS;
        releases_crashed = running_ms > REPORT_RUNNING_MS;
        /* The code that took it around the present would have let it go, but never runs again. */
        if (has_interrupted_app && wait.mutex_owner == exit_thread &&
            blocked_ms > RELEASE_BLOCKED_MS) {
            pthread_mutex_unlock(wait.mutex);
        }
        if (!has_reported && (blocked_ms > REPORT_BLOCKED_MS || running_ms > REPORT_RUNNING_MS)) {
            has_reported = true;
            report_wait(wait);
        }
        poll(NULL, 0, POLL_MS);
    }
    releases_all = releases_crashed = true;
    return unused;
}

_Noreturn static void run_handlers(void) {
    exit_thread = thread_own_id();
    is_released = true;
    poll(NULL, 0, CALLS_RETURN_MS);
    watch_crashes();
    if (!thread_start_detached("exit watch", watch_handlers, NULL)) {
        releases_all = releases_crashed = true;
    }
    exit(quit_status);
}

static void *run_handlers_as_app(void *unused) {
    (void)unused;
    pthread_sigmask(SIG_SETMASK, &app_mask, NULL);
    run_handlers();
}

void quitting_exit_from_new_thread(int status) {
    quit_status = status;
    if (is_quitting() && !thread_start_detached("quit", run_handlers_as_app, NULL)) {
        run_handlers_as_app(NULL);
    }
}

/*
 * On the presenting thread the handlers find its context current. But they may stop and join a
 * render thread, unless the main thread is joining it already, or has ended.
 */
static bool may_exit_here(void) {
    pid_t own = thread_own_id();
    return own == getpid() || thread_wait_read(getpid()).joined == own || thread_main_has_ended();
}

_Noreturn static void run_handlers_here(void) {
    has_interrupted_app = true;
    run_handlers();
}

/* A main thread that renders too is where the app's handlers expect to be. */
static bool hand_exit_to_main(void) {
    is_offered_to_main = true;
    for (int ms = 0; is_offered_to_main && ms < MAIN_PRESENT_TIMEOUT_MS; ms += POLL_MS) {
        poll(NULL, 0, POLL_MS);
    }
    return !atomic_exchange(&is_offered_to_main, false);
}

static void wait_for_release(void) {
    pid_t own = thread_own_id();
    while (!releases_all && joined_thread != own) {
        if (handlers_are_blocked()) {
            return;
        }
        if (own == getpid() && atomic_exchange(&is_offered_to_main, false)) {
            run_handlers_here();
        }
        poll(NULL, 0, POLL_MS);
    }
    is_released = true;
}

void quitting_exit(int status) {
    if (!is_quitting()) {
        return;
    }
    int app_errno = errno;
    quit_status = status;
    if (may_exit_here()) {
        run_handlers_here();
    }
    if (!main_presents || !hand_exit_to_main()) {
        quitting_exit_from_new_thread(status);
    }
    errno = app_errno;
    quitting_pause_thread();
}

void quitting_pause_thread(void) {
    static THREAD_LOCAL bool has_presented;
    if (!has_presented && !sandbox_is_on() && thread_own_id() == getpid()) {
        main_presents = true;
    }
    has_presented = true;
    if (!is_quitting() || is_released) {
        return;
    }
    int app_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    wait_for_release();
    pthread_setcancelstate(cancel_state, NULL);
    errno = app_errno;
}

static void report_status(const char *function, int status) {
    if (status != 0) {
        log_message("quit: the app called %s(%d) before its exit handlers had finished", function,
                    status);
    }
}

void quitting_before_exit(int status) {
    static THREAD_LOCAL bool is_exiting;
    bool was_exiting = is_exiting;
    is_exiting = true;
    if (begin_exit(EXIT_BEGUN_BY_APP) || !is_quitting()) {
        return;
    }
    bool runs_handlers = thread_own_id() == exit_thread;
    if (was_exiting || !runs_handlers) {
        report_status("exit", status);
    }
    if (runs_handlers || was_exiting || status != 0) {
        return;
    }
    /* A second exit() would run the remaining handlers, and end the process under the first. */
    while (thread_own_id() == getpid()) {
        pause();
    }
    syscall(SYS_exit, 0);
}

int quitting_before_immediate_exit(int status) {
    if (!is_quitting()) {
        return status;
    }
    report_status("_exit", status);
    return status ? status : quit_status;
}
