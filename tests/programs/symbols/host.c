/*
 * Usage: host STEP...
 * An app that has its own stacks resolved, and prints what it can notice of that.
 */
#include "base/thread.h"
#include "stacks/call_stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_DESCRIPTOR = 300
};

static atomic_int child_signals;
static atomic_int forks;
static const struct stack *taken;

static void count_signal(int number) {
    (void)number;
    child_signals++;
}

static void count_fork(void) {
    forks++;
}

static void print_name(code_address address) {
    static struct call_stack resolved;
    symbols_request(&(struct stack){&address, 1});
    symbols_wait(-1);
    call_stack_resolve(&resolved, &(struct stack){&address, 1});
    const char *function = resolved.sites[resolved.count - 1].symbol.function;
    puts(function ? function : "unnamed");
}

/* Each time about an address in main that is new. */
__attribute__((noinline)) static void ask(void) {
    static unsigned asked;
    const struct stack *stack = stack_here();
    size_t at = 0;
    while (at < stack->count && code_address_kind(stack->frames[at]) == MODULE_RUNTIME) {
        at++;
    }
    while (at + 1 < stack->count && code_address_kind(stack->frames[at + 1]) != MODULE_RUNTIME) {
        at++;
    }
    print_name(stack->frames[at] - asked++);
}

static void take_stack(void) {
    taken = stack_here();
}

static void ask_about_unloaded_library(void) {
    void *library = dlopen("./plugin.so", RTLD_NOW);
    void (*call)(void (*)(void)) = library ? dlsym(library, "plugin_call") : NULL;
    if (!call) {
        exit(2);
    }
    call(take_stack);
    dlclose(library);
    for (size_t i = 0; i < taken->count; i++) {
        if (strstr(modules_get(code_address_module(taken->frames[i]))->path, "plugin.so")) {
            print_name(taken->frames[i]);
        }
    }
}

/* Whatever number vhud's socket had is then a file of the app's. */
static void take_every_descriptor(void) {
    int file = open("apps-file", O_RDWR | O_CREAT, 0600);
    for (int fd = STDERR_FILENO + 1; fd < MAX_DESCRIPTOR; fd++) {
        dup2(file, fd);
    }
}

static void count_thread(pid_t id, void *count) {
    (void)id;
    ++*(int *)count;
}

static void print_what_shows(void) {
    int threads = 0;
    int files = 0;
    thread_for_each(count_thread, &threads);
    for (int fd = STDERR_FILENO + 1; fd < MAX_DESCRIPTOR; fd++) {
        struct stat status;
        files += fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
    }
    bool has_child = waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD;
    printf("signals=%d forks=%d child=%d files=%d threads=%d\n", child_signals, forks, has_child,
           files, threads);
}

int main(int count, char **steps) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGCHLD, count_signal);
    pthread_atfork(count_fork, NULL, NULL);
    for (char **step = steps + 1; step < steps + count; step++) {
        if (strcmp(*step, "ask") == 0) {
            ask();
        } else if (strcmp(*step, "unload") == 0) {
            ask_about_unloaded_library();
        } else if (strcmp(*step, "look") == 0) {
            print_what_shows();
        } else if (strcmp(*step, "take-descriptors") == 0) {
            take_every_descriptor();
        } else if (strcmp(*step, "adopt-orphans") == 0) {
            prctl(PR_SET_CHILD_SUBREAPER, 1);
        } else if (strcmp(*step, "pause") == 0) {
            getchar();
        } else if (strcmp(*step, "delete-self") == 0) {
            unlink(steps[0]);
        } else if (strcmp(*step, "stop") == 0) {
            symbols_stop();
        } else if (strcmp(*step, "end-main") == 0) {
            pthread_exit(NULL);
        } else if (strcmp(*step, "fork") == 0 && fork() > 0) {
            wait(NULL);
        }
    }
    return 0;
}
