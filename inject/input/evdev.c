#include "inject/input/evdev.h"

#include "inject/input/low_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdint.h>
#include <unistd.h>

static bool is_keyboard_or_pointer(int fd) {
    uint8_t bits[KEY_CNT / CHAR_BIT] = {0};
    ioctl(fd, EVIOCGBIT(EV_KEY, sizeof bits), bits);
    return (bits[KEY_ESC / CHAR_BIT] & 1U << KEY_ESC % CHAR_BIT) ||
           (bits[BTN_LEFT / CHAR_BIT] & 1U << BTN_LEFT % CHAR_BIT);
}

int evdev_open(const char *path, int flags, void *data) {
    evdev_devices *devices = data;
    unsigned reserved = low_descriptors_reserve();
    int fd = open(path, (flags & ~O_ACCMODE) | O_RDONLY | O_CLOEXEC);
    int failure = errno;
    low_descriptors_release(reserved);
    if (fd < 0) {
        return -failure;
    }
    struct evdev_device *device = ARRAY_PUSH(devices);
    if (!device) {
        close(fd);
        return -ENOMEM;
    }
    device->wants_grab = is_keyboard_or_pointer(fd);
    descriptor_note(&device->file, fd);
    return fd;
}

void evdev_close(int fd, void *data) {
    evdev_devices *devices = data;
    for (size_t i = devices->count; i-- > 0;) {
        if (devices->items[i].file.fd == fd) {
            descriptor_close(&devices->items[i].file);
            devices->items[i] = devices->items[--devices->count];
        }
    }
}

static bool has_key_down(int fd) {
    uint8_t bits[KEY_CNT / CHAR_BIT] = {0};
    ioctl(fd, EVIOCGKEY(sizeof bits), bits);
    for (size_t i = 0; i < sizeof bits; i++) {
        if (bits[i]) {
            return true;
        }
    }
    return false;
}

static void set_grabbed(struct evdev_device *device, bool is_grabbed) {
    if (descriptor_is_ours(&device->file)) {
        ioctl(device->file.fd, EVIOCGRAB, (uintptr_t)is_grabbed);
    }
    device->is_grabbed = is_grabbed;
}

void evdev_update_grabs(evdev_devices *devices, bool must_grab) {
    ARRAY_FOR_EACH (device, devices) {
        if (device->wants_grab && device->is_grabbed != must_grab &&
            !has_key_down(device->file.fd)) {
            set_grabbed(device, must_grab);
        }
    }
}

void evdev_ungrab_all(evdev_devices *devices) {
    ARRAY_FOR_EACH (device, devices) {
        if (device->is_grabbed) {
            set_grabbed(device, false);
        }
    }
}

bool evdev_are_intact(const evdev_devices *devices) {
    ARRAY_FOR_EACH (device, devices) {
        if (!descriptor_is_ours(&device->file)) {
            return false;
        }
    }
    return true;
}
