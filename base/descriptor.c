#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HIGH_DESCRIPTOR = 256
};

int descriptor_raise(int fd) {
    if (fd < 0 || fd >= HIGH_DESCRIPTOR) {
        return fd;
    }
    int raised = fcntl(fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    /* The app's limit may be lower than that. */
    if (raised < 0 && fd > STDERR_FILENO) {
        return fd;
    }
    raised = raised < 0 ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : raised;
    int failure = errno;
    close(fd);
    errno = failure;
    return raised;
}

void descriptor_make_room(void) {
    int fd = descriptor_raise(open("/", O_PATH | O_CLOEXEC));
    if (fd >= 0) {
        close(fd);
    }
}

bool descriptor_adopt(struct descriptor *descriptor, int fd) {
    return descriptor_note(descriptor, descriptor_raise(fd));
}

bool descriptor_note(struct descriptor *descriptor, int fd) {
    struct stat status = {0};
    bool is_open = fd >= 0 && fstat(fd, &status) == 0;
    *descriptor = (struct descriptor){fd, status.st_dev, status.st_ino, is_open};
    return is_open;
}

static bool matches(const struct descriptor *descriptor, const struct stat *status) {
    return status->st_dev == descriptor->device && status->st_ino == descriptor->inode;
}

bool descriptor_is_ours(const struct descriptor *descriptor) {
    struct stat status;
    return descriptor->is_open && fstat(descriptor->fd, &status) == 0 &&
           matches(descriptor, &status);
}

bool descriptor_is_at(const struct descriptor *descriptor, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && matches(descriptor, &status);
}

void descriptor_close(struct descriptor *descriptor) {
    if (descriptor_is_ours(descriptor)) {
        close(descriptor->fd);
    }
    descriptor->is_open = false;
}

bool descriptor_reopen(struct descriptor *descriptor, const char *path) {
    if (!descriptor_is_at(descriptor, path)) {
        errno = ENOENT;
        return false;
    }
    /* A pipe whose reader has left would block. */
    int fd = descriptor_raise(open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY));
    descriptor->fd = fd;
    descriptor->is_open = fd >= 0;
    return fd >= 0 && fcntl(fd, F_SETFL, O_APPEND) == 0;
}
