/*
 * Usage: virtual_touch_screen WIDTH HEIGHT FILE. Makes a touch screen for two fingers through
 * uinput, and feeds it the events that are appended to the file.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/uinput.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const useconds_t rest_us = 20000;
    int device = open("/dev/uinput", O_WRONLY);
    int events = argc == 4 ? open(argv[3], O_RDONLY) : -1;
    if (device < 0 || events < 0) {
        errx(1, "needs a size, a file and uinput");
    }
    struct input_absinfo across = {.maximum = atoi(argv[1]) - 1};
    struct input_absinfo down = {.maximum = atoi(argv[2]) - 1};
    const struct uinput_abs_setup axes[] = {
        {ABS_X, across},
        {ABS_Y, down},
        {ABS_MT_POSITION_X, across},
        {ABS_MT_POSITION_Y, down},
        {ABS_MT_SLOT, {.maximum = 1}},
        {ABS_MT_TRACKING_ID, {.maximum = 0xffff}},
    };
    ioctl(device, UI_SET_EVBIT, EV_KEY);
    ioctl(device, UI_SET_KEYBIT, BTN_TOUCH);
    ioctl(device, UI_SET_EVBIT, EV_ABS);
    ioctl(device, UI_SET_PROPBIT, INPUT_PROP_DIRECT);
    for (size_t i = 0; i < sizeof axes / sizeof axes[0]; i++) {
        ioctl(device, UI_ABS_SETUP, &axes[i]);
    }
    if (ioctl(device, UI_DEV_SETUP, &(struct uinput_setup){.name = "Touch Screen"}) != 0 ||
        ioctl(device, UI_DEV_CREATE) != 0) {
        err(1, "no device");
    }
    for (off_t offset = 0;;) {
        struct input_event event;
        if (pread(events, &event, sizeof event, offset) != sizeof event) {
            usleep(rest_us);
        } else if (write(device, &event, sizeof event) == sizeof event) {
            offset += sizeof event;
        } else {
            err(1, "the event was refused");
        }
    }
}
