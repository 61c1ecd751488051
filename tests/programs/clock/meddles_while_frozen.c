/* Usage: TEST_DEED=NAME meddles_while_frozen. Does one thing from another thread during a freeze.
 */
#include "tests/programs/clock/freezer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int handled;
static atomic_bool has_resumed;

static bool is_deed(const char *name) {
    return is_told("TEST_DEED", name);
}

/* The frozen loop calls this, as it might an allocator with a lock of the app's. */
int sigpending(sigset_t *set) {
    sigemptyset(set);
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    return (int)syscall(SYS_rt_sigpending, set, _NSIG / 8);
}

static void note(int number) {
    handled = number;
}

static void note_too(int number) {
    handled = -number;
}

static void *take_signal(void *set) {
    int number;
    sigwait(set, &number);
    handled = number;
    return NULL;
}

__attribute__((constructor)) static void set_up_signals(void) {
    static sigset_t set;
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESETHAND}, NULL);
    if (is_deed("sigwait")) {
        sigaddset(&set, SIGTERM);
        pthread_sigmask(SIG_BLOCK, &set, NULL);
        start_thread(take_signal, &set);
    }
}

void before_freeze(void) {
}

static bool sees_own_handler(void) {
    struct sigaction now;
    sigaction(SIGHUP, NULL, &now);
    return now.sa_handler == note && (now.sa_flags & (SA_SIGINFO | SA_RESETHAND)) == SA_RESETHAND;
}

static void wait_for_renderer(void) {
    while (!has_resumed) {
        usleep(100000);
    }
    puts("ready");
}

void when_frozen(void) {
    if (is_deed("read")) {
        int status;
        if (fork() == 0) {
            _exit(!sees_own_handler());
        }
        wait(&status);
        bool is_own = sees_own_handler();
        printf("sees %d %d %d\n", is_own, status == 0, signal(SIGHUP, note) == note);
    } else if (is_deed("set")) {
        signal(SIGTERM, note_too);
    } else if (is_deed("lock")) {
        pthread_mutex_lock(&lock);
        usleep(200000);
        pthread_mutex_unlock(&lock);
    } else if (is_deed("exit")) {
        atexit(wait_for_renderer);
        exit(0);
    }
    /* Time for the frozen loop to come round. */
    kernel_usleep(400000);
}

bool after_freeze(int frames_since) {
    struct sigaction now;
    (void)frames_since;
    has_resumed = true;
    while (is_deed("exit")) {
        pause();
    }
    sigaction(SIGHUP, NULL, &now);
    printf("handled %d default %d\n", handled, now.sa_handler == SIG_DFL);
    return false;
}
