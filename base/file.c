#include "base/file.h"

#include "base/descriptor.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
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

bool file_fail_to_write(const char *path, int number, struct error *error) {
    return FAIL(error, "cannot write '%.400s': %s", path, strerror(number));
}

bool file_check_writable(const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode)) {
            return file_fail_to_write(path, EISDIR, error);
        }
        return access(path, W_OK) == 0 || file_fail_to_write(path, errno, error);
    }
    if (errno != ENOENT) {
        return file_fail_to_write(path, errno, error);
    }
    if (path[strlen(path) - 1] == '/') {
        return file_fail_to_write(path, EISDIR, error);
    }
    /* Only making a file tells the truth: access() says yes to root even in /proc. */
    char *probe = file_sibling_path(path, ".vhud-XXXXXX");
    int fd = probe ? mkostemp(probe, O_CLOEXEC) : -1;
    bool is_made = fd >= 0 || file_fail_to_write(path, errno, error);
    if (is_made) {
        close(fd);
        unlink(probe);
    }
    free(probe);
    return is_made;
}

bool file_check_folder(const char *path, struct error *error) {
    char probe[PATH_MAX];
    size_t length = strlen(text_format(probe, sizeof probe, "%s", path));
    while (length > 1 && probe[length - 1] == '/') {
        probe[--length] = '\0';
    }
    struct stat status;
    if (stat(probe, &status) == 0) {
        return S_ISDIR(status.st_mode)
                   ? access(probe, W_OK) == 0 || file_fail_to_write(path, errno, error)
                   : file_fail_to_write(path, ENOTDIR, error);
    }
    return file_check_writable(probe, error);
}

bool file_make_private_folder(const char *path) {
    struct stat status;
    mkdir(path, 0700);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (!(status.st_mode & 077) || chmod(path, 0700) == 0);
}

bool file_is_private_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & 077);
}

bool file_save_private(const char *path, const struct text *contents, struct error *error) {
    char *draft;
    if (contents->failed || asprintf(&draft, "%s.XXXXXX", path) < 0) {
        return file_fail_to_write(path, ENOMEM, error);
    }
    int fd = descriptor_raise(mkostemp(draft, O_CLOEXEC));
    bool is_saved = (fd >= 0 && file_write_all(fd, contents->data, contents->length) &&
                     rename(draft, path) == 0) ||
                    file_fail_to_write(path, errno, error);
    if (fd >= 0) {
        close(fd);
    }
    if (fd >= 0 && !is_saved) {
        unlink(draft);
    }
    free(draft);
    return is_saved;
}

/* Returns what is wrong, or NULL. */
static const char *read_whole(int fd, size_t max_bytes, struct text *contents) {
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > max_bytes) {
        return S_ISREG(status.st_mode) ? "it is too large" : "it is not a plain file";
    }
    char chunk[4096];
    ssize_t size;
    text_append_bytes(contents, "", 0);
    while (contents->length <= max_bytes && (size = read(fd, chunk, sizeof chunk)) != 0) {
        if (size < 0 && errno != EINTR) {
            return strerror(errno);
        }
        text_append_bytes(contents, chunk, size > 0 ? (size_t)size : 0);
    }
    return contents->failed ? strerror(ENOMEM) : NULL;
}

bool file_load_bytes(const char *path, size_t max_bytes, struct text *contents,
                     struct error *error) {
    assert(contents->length == 0);
    int fd = descriptor_raise(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    const char *problem = read_whole(fd, max_bytes, contents);
    if (fd >= 0) {
        close(fd);
    }
    if (problem) {
        text_finish(contents);
        return FAIL(error, "cannot read '%.400s': %s", path, problem);
    }
    return true;
}

bool file_load(const char *path, size_t max_bytes, struct text *contents, struct error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!file_load_bytes(path, max_bytes, contents, error)) {
        return false;
    }
    if (strlen(text_string(contents)) < contents->length) {
        text_finish(contents);
        return FAIL(error, "cannot read '%.400s': it is not UTF-8 text", path);
    }
    if (text_starts_with(text_string(contents), byte_order_mark)) {
        contents->length -= strlen(byte_order_mark);
        memmove(contents->data, contents->data + strlen(byte_order_mark), contents->length + 1);
    }
    return true;
}

bool file_read_start(const char *path, char *text, size_t size) {
    int fd = descriptor_raise(open(path, O_RDONLY | O_CLOEXEC));
    ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0) {
        close(fd);
    }
    return length > 0;
}

char *file_absolute_path(const char *directory, const char *path) {
    if (path[0] == '/') {
        return strdup(path);
    }
    char *joined;
    return asprintf(&joined, "%s/%s", directory, path) < 0 ? NULL : joined;
}

const char *file_name_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *file_sibling_path(const char *path, const char *name) {
    char *joined;
    int folder_length = (int)(file_name_part(path) - path);
    return asprintf(&joined, "%.*s%s", folder_length, path, name) < 0 ? NULL : joined;
}
