#include "inject/launch/ticket.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The ticket's path, whose last part starts with the launched process's id. */
#define VARIABLE "VHUD_TICKET"

static pid_t owner_of(const char *name) {
    return (pid_t)strtol(name, NULL, 10);
}

/* An app that is killed before its first frame leaves its ticket behind. */
static void sweep(const char *folder) {
    const time_t day_s = (time_t)24 * 60 * 60;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (owner_of(entry->d_name) > 0 && kill(owner_of(entry->d_name), 0) != 0 &&
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode) && status.st_mtime < time(NULL) - day_s) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

void ticket_issue(void) {
    char path[PATH_MAX];
    unsetenv(VARIABLE);
    text_format(path, sizeof path, "/tmp/vhud-%u", geteuid());
    if (!file_make_private_folder(path)) {
        return;
    }
    sweep(path);
    text_format_more(path, sizeof path, "/%d-XXXXXX", getpid());
    int fd = mkstemp(path);
    if (fd >= 0) {
        close(fd);
        setenv(VARIABLE, path, true);
    }
}

bool ticket_take(void) {
    const char *path = getenv(VARIABLE);
    if (!path || unlink(path) == 0 || errno != ENOENT) {
        return true;
    }
    /* A sandbox with a /tmp of its own sees neither the ticket nor its folder. */
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    text_format(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    return access(folder, F_OK) != 0;
}

static bool has_running_children(void) {
    siginfo_t child = {0};
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool ticket_expire(void) {
    const char *path = getenv(VARIABLE);
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && owner_of(slash + 1) == getpid() && !has_running_children() && unlink(path) == 0;
}
