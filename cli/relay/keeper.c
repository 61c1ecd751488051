#include "cli/relay/keeper.h"

#include "base/file.h"
#include "base/json.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#define OWN_PROGRAM "/proc/self/exe"

enum {
    KEPT_OUTPUT_BYTES = 2000,
    LEADING_WORDS = 4,
};

/* With no input, in a session of its own, and with the signals that a shell would give it. */
static int spawn(pid_t *pid, char *const *arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawn(pid, OWN_PROGRAM, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int keeper_start(const char *order, struct error *error) {
    int ends[2];
    pid_t pid;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_format(error, "cannot launch: %s", strerror(errno));
        return -1;
    }
    int failure =
        spawn(&pid, (char *[]){"vhud", "relay", KEEPER_OPTION, (char *)order, NULL}, ends[1]);
    close(ends[1]);
    if (failure) {
        error_format(error, "cannot launch: %s", strerror(failure));
        close(ends[0]);
        return -1;
    }
    waitpid(pid, NULL, 0);
    return ends[0];
}

/* As a shell would, but with no commands or redirections. Those after `offset` are the text's. */
static bool split(const char *text, size_t offset, wordexp_t *words, struct error *error) {
    words->we_offs = offset;
    int failure = wordexp(text, words, WRDE_NOCMD | WRDE_DOOFFS);
    if (failure == WRDE_BADCHAR || failure == WRDE_CMDSUB) {
        return FAIL(error, "no shell runs the command, so | & ; < > ( ) { } and ` must be quoted");
    }
    return !failure || FAIL(error, "'%.200s' has an open quote", text);
}

static bool enter(const char *folder, struct error *error) {
    bool is_in_home = strcmp(folder, "~") == 0 || text_starts_with(folder, "~/");
    const char *home = getenv("HOME");
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s%s", is_in_home && home ? home : "", folder + is_in_home);
    return !*path || chdir(path) == 0 ||
           FAIL(error, "cannot enter the folder '%.400s': %s", folder, strerror(errno));
}

static bool is_assignment(const char *word) {
    size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return length > 0 && word[length] == '=';
}

/* The launcher gets no option from the page, since an option can name a file to write. */
static bool launch(char *order, pid_t *pid, int output, struct error *error) {
    char *mode = strsep(&order, "\n");
    const char *folder = strsep(&order, "\n");
    static wordexp_t words;
    if (!order) {
        return FAIL(error, "there is no app to run");
    }
    if (!enter(folder, error) || !split(order, LEADING_WORDS, &words, error)) {
        return false;
    }
    char **arguments = words.we_wordv + LEADING_WORDS;
    for (; *arguments && is_assignment(*arguments); arguments++) {
        putenv(*arguments);
    }
    if (!*arguments) {
        return FAIL(error, "there is no app to run");
    }
    *--arguments = "--";
    if (*mode) {
        *--arguments = mode;
        *--arguments = "--mode";
    }
    *--arguments = "vhud";
    int failure = spawn(pid, arguments, output);
    return !failure || FAIL(error, "cannot launch: %s", strerror(failure));
}

static void read_last_output(int fd, char *kept) {
    size_t length = 0;
    char chunk[KEPT_OUTPUT_BYTES];
    for (ssize_t size; (size = read(fd, chunk, sizeof chunk)) > 0;) {
        size_t old = MIN_OF(length, KEPT_OUTPUT_BYTES - (size_t)size);
        memmove(kept, kept + length - old, old);
        memcpy(kept + old, chunk, (size_t)size);
        length = old + (size_t)size;
    }
    kept[length] = '\0';
}

static bool keep(char *order, char *output, struct error *error) {
    int ends[2];
    pid_t pid;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL(error, "cannot launch: %s", strerror(errno));
    }
    if (!launch(order, &pid, ends[1], error)) {
        return false;
    }
    close(ends[1]);
    read_last_output(ends[0], output);
    int status = 0;
    waitpid(pid, &status, 0);
    if (WIFSIGNALED(status)) {
        return FAIL(error, "the app ended by a signal: %s", strsignal(WTERMSIG(status)));
    }
    return status == 0 || FAIL(error, "the app exited with status %d", WEXITSTATUS(status));
}

int keeper_run(char *order) {
    /* The relay waits for this process at once, and so is left with no child to reap. */
    pid_t keeper = fork();
    if (keeper > 0) {
        return 0;
    }
    char output[KEPT_OUTPUT_BYTES + 1] = "";
    struct error error;
    bool has_succeeded = keeper == 0 ? keep(order, output, &error)
                                     : FAIL(&error, "cannot launch: %s", strerror(errno));
    struct json json = JSON_ON_ONE_LINE;
    json_begin_object(&json, NULL);
    json_bool(&json, "ok", has_succeeded);
    json_string(&json, "command", "launch");
    json_string(&json, "error", has_succeeded ? NULL : error.text);
    json_string(&json, "text", output);
    json_end_object(&json);
    text_append(&json.text, "\n\n");
    file_write_all(STDOUT_FILENO, json.text.data, json.text.length);
    text_finish(&json.text);
    return 0;
}
