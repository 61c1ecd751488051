/*
 * Makes a FIFO pass for the evdev node that umockdev describes, so that a test can feed it
 * live. libinput also wants udevd to have seen the device, and a compositor wants a seat.
 */
#include "tests/programs/shims/shim.h"

#include <fcntl.h>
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

struct libseat_seat_listener {
    void (*enable_seat)(void *seat, void *data);
};

void *libseat_open_seat(const struct libseat_seat_listener *listener, void *data);

/* The noop back end of libseat 0.7 never says that the seat is active. */
void *libseat_open_seat(const struct libseat_seat_listener *listener, void *data) {
    void *seat = REAL(libseat_open_seat)(listener, data);
    if (seat) {
        listener->enable_seat(seat, data);
    }
    return seat;
}

int libseat_open_device(void *seat, const char *path, int *fd);

/* libseat would not follow the link to the FIFO. */
int libseat_open_device(void *seat, const char *path, int *fd) {
    (void)seat;
    *fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    return *fd;
}

const char *libseat_seat_name(void *seat);

const char *libseat_seat_name(void *seat) {
    (void)seat;
    return "seat0";
}
