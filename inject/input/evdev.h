/* The input devices that libinput has open. A grabbed one sends its events to vhud alone. */
#pragma once

#include "base/array.h"
#include "base/descriptor.h"

struct evdev_device {
    struct descriptor file;
    bool wants_grab; /* a keyboard, a pointer or a touch screen, not a power button */
    bool takes_touches;
    bool is_grabbed;
};

typedef ARRAY(struct evdev_device) evdev_devices;

/* For libinput_interface, with the devices as `data`. */
int evdev_open(const char *path, int flags, void *data);
void evdev_close(int fd, void *data);

/*
 * Grabs or ungrabs them, but leaves each as it is until none of its keys is down. So a key's
 * release goes where its press went, and so does the end of a touch.
 */
void evdev_update_grabs(evdev_devices *devices, bool must_grab, bool is_touched);

/* At once, even with keys down. */
void evdev_ungrab_all(evdev_devices *devices);

/* False once the app has closed one. */
bool evdev_are_intact(const evdev_devices *devices);
