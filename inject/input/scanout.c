#include "inject/input/scanout.h"

#include "base/file.h"

#include <dirent.h>
#include <drm.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum {
    DRM_DEVICE_MAJOR = 226
};

/* The kernel checks the caller's right before it refuses the magic number, which is never valid. */
static bool is_master(int fd) {
    return ioctl(fd, DRM_IOCTL_AUTH_MAGIC, &(struct drm_auth){0}) == 0 || errno == EINVAL;
}

/* Whoever opens a card first becomes its master, even a job that only renders. */
static bool scans_out(int fd) {
    struct stat status;
    struct drm_mode_card_res counts = {0};
    return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) &&
           major(status.st_rdev) == DRM_DEVICE_MAJOR && is_master(fd) &&
           ioctl(fd, DRM_IOCTL_MODE_GETRESOURCES, &counts) == 0 && counts.count_fbs > 0;
}

static void read_terminal(struct scanout *scanout) {
    if (!file_read_start("/sys/class/tty/tty0/active", scanout->terminal,
                         sizeof scanout->terminal)) {
        scanout->terminal[0] = '\0';
    }
}

bool scanout_find(struct scanout *scanout) {
    *scanout = (struct scanout){-1};
    DIR *descriptors = opendir("/proc/self/fd");
    for (const struct dirent *entry;
         descriptors && scanout->device < 0 && (entry = readdir(descriptors));) {
        int fd = atoi(entry->d_name);
        scanout->device = scans_out(fd) ? fd : -1;
    }
    if (descriptors) {
        closedir(descriptors);
    }
    read_terminal(scanout);
    return scanout->device >= 0;
}

bool scanout_is_in_front(const struct scanout *scanout) {
    struct scanout now;
    read_terminal(&now);
    return strcmp(now.terminal, scanout->terminal) == 0 &&
           (scanout->device < 0 || scans_out(scanout->device) || scanout_find(&now));
}
