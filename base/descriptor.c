#include "base/descriptor.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_adopt(struct descriptor *descriptor, int fd) {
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

bool descriptor_append(struct descriptor *descriptor, const char *path, const void *data,
                       size_t size) {
    if (!descriptor_is_ours(descriptor)) {
        errno = ENOENT;
        descriptor->fd =
            descriptor_is_at(descriptor, path) ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    }
    return descriptor->fd >= 0 && file_write_all(descriptor->fd, data, size);
}
