#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void discard_pending_signal(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigtimedwait(&only, NULL, &(struct timespec){0});
}

bool file_write_all(int fd, const void *data, size_t size) {
    sigset_t fatal;
    sigset_t previous;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &previous);

    int failure = 0;
    for (size_t done = 0; done < size && !failure;) {
        ssize_t written = write(fd, (const char *)data + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            failure = errno;
        }
    }
    if (failure == EPIPE || failure == EFBIG) {
        discard_pending_signal(failure == EPIPE ? SIGPIPE : SIGXFSZ);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = failure;
    return !failure;
}

static bool fail_to_write(const char *path, int number, struct error *error) {
    return FAIL(error, "cannot write '%.400s': %s", path, strerror(number));
}

bool file_check_writable(const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode)) {
            return fail_to_write(path, EISDIR, error);
        }
        return access(path, W_OK) == 0 || fail_to_write(path, errno, error);
    }
    if (errno != ENOENT) {
        return fail_to_write(path, errno, error);
    }
    if (path[strlen(path) - 1] == '/') {
        return fail_to_write(path, EISDIR, error);
    }
    /* Only making a file tells the truth: access() says yes to root even in /proc. */
    char copy[PATH_MAX];
    char probe[PATH_MAX];
    text_format(probe, sizeof probe, "%s/.vhud-XXXXXX",
                dirname(text_format(copy, sizeof copy, "%s", path)));
    int fd = mkostemp(probe, O_CLOEXEC);
    if (fd < 0) {
        return fail_to_write(path, errno, error);
    }
    close(fd);
    unlink(probe);
    return true;
}

/* Returns 0 or an errno value. */
static int write_and_close(int fd, const struct text *contents) {
    if (fd < 0) {
        return errno;
    }
    int failure = file_write_all(fd, contents->data, contents->length) ? 0 : errno;
    if (close(fd) != 0 && !failure) {
        failure = errno;
    }
    return failure;
}

bool file_save(const char *path, const struct text *contents, struct error *error) {
    if (contents->failed) {
        return fail_to_write(path, ENOMEM, error);
    }
    /* Renaming over a link, a pipe or a device would replace it, so those are written in place. */
    struct stat status;
    bool replaceable = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
    char draft[PATH_MAX + 32];
    text_format(draft, sizeof draft, "%s.%d.part", path, getpid());
    int fd = replaceable ? open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    int failure;
    if (fd >= 0) {
        failure = write_and_close(fd, contents);
        if (!failure && rename(draft, path) != 0) {
            failure = errno;
        }
        if (failure) {
            unlink(draft);
        }
    } else {
        fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        failure = write_and_close(fd, contents);
    }
    return !failure || fail_to_write(path, failure, error);
}

char *file_absolute_path(const char *directory, const char *path) {
    if (path[0] == '/') {
        return strdup(path);
    }
    char *joined;
    return asprintf(&joined, "%s/%s", directory, path) < 0 ? NULL : joined;
}
