/*
 * Makes a FIFO pass for the evdev node that umockdev describes, so that a test can type into it
 * live. libinput also wants udevd to have seen the device.
 */
#include "tests/programs/shims/shim.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

enum {
    INPUT_MAJOR = 13,
    EVENT0_MINOR = 64,
};

static int disguise(int result, struct stat64 *status) {
    if (result == 0 && S_ISFIFO(status->st_mode) && (status->st_mode & S_IXOTH)) {
        status->st_mode = S_IFCHR | 0666;
        status->st_rdev = makedev(INPUT_MAJOR, EVENT0_MINOR);
    }
    return result;
}

int fstat64(int fd, struct stat64 *status) {
    return disguise(REAL(fstat64)(fd, status), status);
}

int udev_device_get_is_initialized(void *device);

int udev_device_get_is_initialized(void *device) {
    return device != 0;
}
