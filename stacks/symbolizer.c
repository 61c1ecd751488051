#include "stacks/symbolizer.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "base/file.h"
#include "base/patterns.h"
#include "base/sandbox.h"
#include "base/symbol.h"
#include "stacks/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_VARIABLES = 32,
    MAX_ENVIRONMENT_BYTES = 2 << 20,
    STARTER_STACK_BYTES = 64 << 10,
    STARTER_EXIT_MS = 500,
    STILL_SPAWNING = -1,
};

/* ThreadSanitizer takes a call of clone by its usual name for a fork. */
int plain_clone(int (*run)(void *), void *stack, int flags, void *data, ...) __asm__("__clone");

struct launch {
    char program[PATH_MAX];
    char *variables[MAX_VARIABLES + 1];
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    bool must_stay;
    atomic_int result;
    _Alignas(16) char stack[STARTER_STACK_BYTES];
};

/* It lies beside the 64-bit library, in the build tree and when installed. */
static bool find_program(char *program) {
    static const char *const from_library[] = {".", sizeof(void *) == 4 ? ".." : NULL, NULL};
    static const char *const from_command[] = {"inject", LIBRARY_FOLDER_FROM_BINDIR, ".", NULL};
    struct elf_object self;
    bool is_library = elf_find_by_address((void *)find_program, &self) && *self.path;
    char path[PATH_MAX] = "";
    if (is_library) {
        text_format(path, sizeof path, "%s", self.path);
    } else if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) {
        return false;
    }
    const char *home = dirname(path);
    for (const char *const *folder = is_library ? from_library : from_command; *folder; folder++) {
        text_format(program, PATH_MAX, "%s/%s/" SYMBOLIZER_NAME, home, *folder);
        if (access(program, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

/* From the kernel's copy, since another thread of the app's may be inside setenv. */
static void choose_variables(struct text *all, char **chosen) {
    static const char *const patterns[] = {
        "DEBUGINFOD_*", "HOME=*",     "XDG_CACHE_HOME=*", "*_proxy=*",
        "*_PROXY=*",    "SSL_CERT_*", "*SAN_OPTIONS=*",
    };
    file_load_bytes("/proc/self/environ", MAX_ENVIRONMENT_BYTES, all, &(struct error){0});
    size_t count = 0;
    for (size_t at = 0; at < all->length; at += strlen(all->data + at) + 1) {
        if (count < MAX_VARIABLES &&
            patterns_match_any(all->data + at, patterns, COUNT_OF(patterns))) {
            chosen[count++] = all->data + at;
        }
    }
}

/*
 * A child that has called exec always sends SIGCHLD. So the app's child is this starter, which
 * sends none and shares the app's memory. Once it has left, the program belongs to init.
 */
UNINSTRUMENTED static int run_starter(void *data) {
    struct launch *launch = data;
    char *arguments[] = {SYMBOLIZER_NAME, NULL};
    pid_t program;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int result = posix_spawn(&program, launch->program, &launch->actions, &launch->attributes,
                             arguments, launch->variables);
    launch->result = result;
    if (result == 0 && launch->must_stay) {
        syscall(SYS_wait4, program, NULL, 0, NULL);
    }
    return 0;
}

/* As the first process of a container does. */
static bool adopts_orphans(void) {
    int is_subreaper = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
    return is_subreaper || getpid() == 1;
}

static void reap_starter(struct symbolizer *symbolizer) {
    pid_t starter = symbolizer->starter;
    for (int ms = 0; starter > 0 && waitpid(starter, NULL, __WCLONE | WNOHANG) == 0; ms++) {
        if (ms == STARTER_EXIT_MS) {
            kill(starter, SIGKILL);
        }
        poll(NULL, 0, 1);
    }
    free(symbolizer->launch);
    symbolizer->launch = NULL;
    symbolizer->starter = 0;
}

/* Returns an errno value. */
static int clone_starter(struct symbolizer *symbolizer) {
    struct launch *launch = symbolizer->launch;
    launch->must_stay = adopts_orphans();
    launch->result = STILL_SPAWNING;
    int flags = CLONE_VM | CLONE_FILES | CLONE_FS | (launch->must_stay ? 0 : CLONE_VFORK);
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    symbolizer->starter =
        plain_clone(run_starter, launch->stack + sizeof launch->stack, flags, launch);
    int failure = errno;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (symbolizer->starter < 0) {
        return failure;
    }
    siginfo_t ended = {0};
    int peek = WEXITED | WNOHANG | WNOWAIT | __WCLONE;
    while (launch->result == STILL_SPAWNING && !ended.si_pid &&
           waitid(P_PID, (id_t)symbolizer->starter, &ended, peek) == 0) {
        poll(NULL, 0, 1);
    }
    return launch->result == STILL_SPAWNING ? ECHILD : launch->result;
}

/* The socket becomes its standard input. Returns an errno value. */
static int spawn(struct symbolizer *symbolizer) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return errno;
    }
    descriptor_adopt(&symbolizer->channel.socket, ends[0]);
    descriptor_adopt(&symbolizer->far_end, ends[1]);
    struct launch *launch = symbolizer->launch;
    struct text environment = {0};
    choose_variables(&environment, launch->variables);
    /* A session of its own would be a scheduling group of its own, and so undo its niceness. */
    posix_spawnattr_init(&launch->attributes);
    posix_spawnattr_setflags(&launch->attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&launch->actions);
    int failure =
        posix_spawn_file_actions_adddup2(&launch->actions, symbolizer->far_end.fd, STDIN_FILENO);
    for (int fd = STDOUT_FILENO; !failure && fd <= STDERR_FILENO; fd++) {
        failure = posix_spawn_file_actions_addopen(&launch->actions, fd, "/dev/null", O_WRONLY, 0);
    }
    failure = failure ? failure : clone_starter(symbolizer);
    posix_spawn_file_actions_destroy(&launch->actions);
    posix_spawnattr_destroy(&launch->attributes);
    text_finish(&environment);
    descriptor_close(&symbolizer->far_end);
    return failure;
}

static bool start(struct symbolizer *symbolizer, struct error *error) {
    struct launch *launch = symbolizer->launch = calloc(1, sizeof *launch);
    if (launch && !find_program(launch->program)) {
        return FAIL(error, "Stacks have no names, because " SYMBOLIZER_NAME
                           " is not installed beside libvhud.so; build vhud with libdw.");
    }
    int failure = launch ? spawn(symbolizer) : ENOMEM;
    if (failure) {
        return FAIL(error, "Stacks have no names, because " SYMBOLIZER_NAME " cannot start: %s.",
                    strerror(failure));
    }
    struct cursor greeting;
    if (!channel_receive(&symbolizer->channel, &greeting) ||
        cursor_number(&greeting) != PROTOCOL_VERSION) {
        return FAIL(error,
                    "Stacks have no names, because '%.400s' does not answer; install libdw, and "
                    "then vhud again.",
                    launch->program);
    }
    if (!launch->must_stay) {
        reap_starter(symbolizer);
    }
    return true;
}

bool symbolizer_start(struct symbolizer *symbolizer, bool (*must_give_up)(void),
                      struct error *error) {
    symbolizer->channel.must_give_up = must_give_up;
    bool is_started = start(symbolizer, error);
    if (!is_started) {
        symbolizer_stop(symbolizer);
    }
    return is_started;
}

void symbolizer_stop(struct symbolizer *symbolizer) {
    channel_close(&symbolizer->channel);
    reap_starter(symbolizer);
}

void symbolizer_forget(struct symbolizer *symbolizer) {
    if (!sandbox_is_on()) {
        descriptor_close(&symbolizer->channel.socket);
        descriptor_close(&symbolizer->far_end);
    }
    *symbolizer = (struct symbolizer){0};
}
