#include "inject/input/scanout.h"

#include "base/build_options.h"
#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#if HAS_KMS
#include <drm.h>

enum {
    DRM_DEVICE_MAJOR = 226
};

/*
 * By its path, since any descriptor may be another thread's. The kernel checks the caller's right
 * before it refuses the magic number, which is never valid.
 */
static bool is_master(int fd) {
    char path[32];
    struct stat status;
    return stat(text_format(path, sizeof path, "/proc/self/fd/%d", fd), &status) == 0 &&
           S_ISCHR(status.st_mode) && major(status.st_rdev) == DRM_DEVICE_MAJOR &&
           (ioctl(fd, DRM_IOCTL_AUTH_MAGIC, &(struct drm_auth){0}) == 0 || errno == EINVAL);
}

int scanout_find_master(bool (*is_wanted)(int fd, void *data), void *data) {
    int found = -1;
    DIR *descriptors = opendir("/proc/self/fd");
    for (const struct dirent *entry; descriptors && found < 0 && (entry = readdir(descriptors));) {
        int fd = atoi(entry->d_name);
        found = is_master(fd) && is_wanted(fd, data) ? fd : -1;
    }
    if (descriptors) {
        closedir(descriptors);
    }
    return found;
}

/* Whoever opens a card first becomes its master, even a job that only renders. */
static bool has_framebuffers(int fd, void *unused) {
    (void)unused;
    struct drm_mode_card_res counts = {0};
    return ioctl(fd, DRM_IOCTL_MODE_GETRESOURCES, &counts) == 0 && counts.count_fbs > 0;
}

static int find_device(void) {
    return scanout_find_master(has_framebuffers, NULL);
}

static bool scans_out(int fd) {
    return is_master(fd) && has_framebuffers(fd, NULL);
}
#else
static int find_device(void) {
    return -1;
}

static bool scans_out(int fd) {
    (void)fd;
    return false;
}
#endif

static void read_terminal(struct scanout *scanout) {
    if (!file_read_start("/sys/class/tty/tty0/active", scanout->terminal,
                         sizeof scanout->terminal)) {
        scanout->terminal[0] = '\0';
    }
}

bool scanout_find(struct scanout *scanout) {
    *scanout = (struct scanout){find_device()};
    read_terminal(scanout);
    return scanout->device >= 0;
}

bool scanout_is_in_front(const struct scanout *scanout) {
    struct scanout now;
    read_terminal(&now);
    int fd = scanout->device;
    return strcmp(now.terminal, scanout->terminal) == 0 &&
           (fd < 0 || scans_out(fd) || scanout_find(&now));
}
