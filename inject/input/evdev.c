#include "inject/input/evdev.h"

#include "inject/input/low_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdint.h>
#include <unistd.h>

static bool has_bit(const uint8_t *bits, unsigned code) {
    return bits[code / CHAR_BIT] & 1U << code % CHAR_BIT;
}

static void classify(struct evdev_device *device, int fd) {
    uint8_t keys[KEY_CNT / CHAR_BIT] = {0};
    uint8_t axes[ABS_CNT / CHAR_BIT] = {0};
    ioctl(fd, EVIOCGBIT(EV_KEY, sizeof keys), keys);
    ioctl(fd, EVIOCGBIT(EV_ABS, sizeof axes), axes);
    device->takes_touches = has_bit(keys, BTN_TOUCH) || has_bit(axes, ABS_MT_POSITION_X);
    device->wants_grab = device->takes_touches || has_bit(keys, KEY_ESC) || has_bit(keys, BTN_LEFT);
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
    classify(device, fd);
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

void evdev_update_grabs(evdev_devices *devices, bool must_grab, bool is_touched) {
    ARRAY_FOR_EACH (device, devices) {
        if (device->wants_grab && device->is_grabbed != must_grab &&
            !(device->takes_touches && is_touched) && !has_key_down(device->file.fd)) {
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
