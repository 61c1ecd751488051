/* vhud-symbolizer serves the requests of stacks/protocol.h on its standard input, a socket. */
#include "base/thread.h"
#include "stacks/channel.h"
#include "stacks/protocol.h"
#include "symbolizer/names.h"
#include "symbolizer/unwinding.h"

#include <dirent.h>
#include <libelf.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NICENESS = 5,
    REQUEST_TIMEOUT_S = 120, /* a damaged file may send libdw round in circles */
};

static void close_inherited_descriptors(void) {
    DIR *open_ones = opendir("/proc/self/fd");
    if (!open_ones) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(open_ones));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != dirfd(open_ones)) {
            close(fd);
        }
    }
    closedir(open_ones);
}

static bool leave_the_app(void) {
    close_inherited_descriptors();
    signal(SIGALRM, SIG_DFL);
    sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    int niceness = getpriority(PRIO_PROCESS, 0);
    setpriority(PRIO_PROCESS, 0, NICENESS + (niceness > 0 ? niceness : 0));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* Each module keeps a few files open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    }
    return chdir("/") == 0;
}

/* Even in the middle of a long request. */
static void *exit_at_hangup(void *unused) {
    struct pollfd client = {STDIN_FILENO, POLLRDHUP};
    while (poll(&client, 1, -1) <= 0) {
    }
    _exit(EXIT_SUCCESS);
    return unused;
}

int main(void) {
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fputs(SYMBOLIZER_NAME " is started by vhud, to find the names in call stacks.\n", stderr);
        return EXIT_FAILURE;
    }
    if (!leave_the_app() || elf_version(EV_CURRENT) == EV_NONE) {
        return EXIT_FAILURE;
    }
    thread_start_detached("hangup", exit_at_hangup, NULL);
    struct channel channel = {0};
    descriptor_note(&channel.socket, STDIN_FILENO);
    bytes_put_number(channel_begin(&channel), PROTOCOL_VERSION);
    for (struct cursor request; channel_send(&channel) && channel_receive(&channel, &request);) {
        alarm(REQUEST_TIMEOUT_S);
        if (cursor_number(&request) == REQUEST_NAMES) {
            names_serve(&request, channel_begin(&channel));
        } else {
            unwinding_serve(&request, channel_begin(&channel));
        }
        alarm(0);
    }
    /* A download may be inside a library that the exit handlers would take apart. */
    _exit(EXIT_SUCCESS);
}
