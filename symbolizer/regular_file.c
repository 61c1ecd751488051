#include "symbolizer/regular_file.h"

#include "base/real_time.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Before Linux 5.6, a link that leads out of the root is refused instead of kept inside it. */
static int locate_by_real_path(const char *root, const char *path) {
    char joined[2 * PATH_MAX];
    char real[PATH_MAX];
    if (realpath(text_format(joined, sizeof joined, "%s/%s", root, path), real) &&
        text_starts_with(real, root) && real[strlen(root)] == '/') {
        return open(real, O_PATH | O_CLOEXEC);
    }
    return -1;
}

static int locate(const char *root, const char *path) {
    if (!*root) {
        return *path == '/' ? open(path, O_PATH | O_CLOEXEC) : -1;
    }
    int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return -1;
    }
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    int fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
    fd = fd < 0 && errno != ENOENT ? locate_by_real_path(root, path) : fd;
    close(folder);
    return fd;
}

/* Merely opening a device can have an effect, so the file is looked at first. */
struct regular_file regular_file_open(const char *root, const char *path) {
    struct regular_file file = {-1};
    struct stat status;
    errno = ENOENT;
    int place = locate(root, path);
    int failure = place >= 0 || errno == EACCES ? EACCES : ENOENT;
    if (place >= 0 && fstat(place, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        char link[32];
        text_format(link, sizeof link, "/proc/self/fd/%d", place);
        file = (struct regular_file){open(link, O_RDONLY | O_CLOEXEC), (uint64_t)status.st_size,
                                     timespec_to_ns(&status.st_mtim)};
    }
    if (place >= 0) {
        close(place);
    }
    errno = failure;
    return file;
}
