/*
 * Plays the kernel and the compositor to the real libdrm and libwayland. For timestamps from
 * before, during and after a freeze, it prints how far each is from what the app's clock showed
 * then.
 */
#include "tests/programs/clock/freezer.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wayland-client.h>
#include <xf86drm.h>

enum {
    MOCK_DEVICE = -7
};

static struct moment {
    int64_t kernel_ns;
    int64_t own_ns;
} moments[3], now;

static struct moment take_moment(void) {
    return (struct moment){kernel_ns(CLOCK_MONOTONIC), own_ns(CLOCK_MONOTONIC)};
}

static void report(const char *source, int64_t seconds, int64_t ns) {
    printf("%s is off by %.1f\n", source, (seconds * 1000 * MS + ns - now.own_ns) / 1e6);
}

int ioctl(int fd, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    void *data = va_arg(list, void *);
    va_end(list);
    if (fd != MOCK_DEVICE) {
        return (int)syscall(SYS_ioctl, fd, request, data);
    }
    if (request == DRM_IOCTL_CRTC_GET_SEQUENCE) {
        ((struct drm_crtc_get_sequence *)data)->sequence_ns = now.kernel_ns;
    } else {
        ((drmVBlank *)data)->reply.tval_sec = now.kernel_ns / (1000 * MS);
        ((drmVBlank *)data)->reply.tval_usec = now.kernel_ns % (1000 * MS) / 1000;
    }
    return 0;
}

static void send_bytes(int fd, const void *bytes, size_t size) {
    if (write(fd, bytes, size) != (ssize_t)size) {
        err(1, "write");
    }
}

static void on_vblank(int fd, unsigned sequence, unsigned seconds, unsigned us, void *name) {
    (void)fd;
    (void)sequence;
    report(name, seconds, us * INT64_C(1000));
}

static void ask_drm(int pair[2]) {
    struct timespec time = as_timespec(now.kernel_ns);
    struct drm_event_vblank events[] = {
        {{DRM_EVENT_VBLANK, sizeof *events},
         (uintptr_t) "vblank",
         time.tv_sec,
         time.tv_nsec / 1000},
        {{DRM_EVENT_FLIP_COMPLETE, sizeof *events},
         (uintptr_t) "flip",
         time.tv_sec,
         time.tv_nsec / 1000},
    };
    send_bytes(pair[1], events, sizeof events);
    drmHandleEvent(pair[0], &(drmEventContext){2, on_vblank, on_vblank});
    drmVBlank vblank = {.request.type = DRM_VBLANK_RELATIVE};
    drmWaitVBlank(MOCK_DEVICE, &vblank);
    report("wait", vblank.reply.tval_sec, vblank.reply.tval_usec * INT64_C(1000));
    uint64_t ns = 0;
    drmCrtcGetSequence(MOCK_DEVICE, 1, NULL, &ns);
    report("sequence", 0, (int64_t)ns);
}

static void on_presented(void *data, struct wl_proxy *feedback, uint32_t high, uint32_t seconds,
                         uint32_t ns, uint32_t refresh, uint32_t count_high, uint32_t count,
                         uint32_t flags) {
    (void)data;
    (void)feedback;
    if (high == 0 && refresh == 1 && count_high == 2 && count == 3 && flags == 4) {
        report("presentation", seconds, ns);
    }
}

static void ask_compositor(int pair[2]) {
    static const struct wl_interface *types[7];
    static const struct wl_message events[] = {{"sync_output", "o", types},
                                               {"presented", "uuuuuuu", types}};
    static const struct wl_interface interface = {
        "wp_presentation_feedback", 1, 0, NULL, 2, events};
    static void (*listener[])(void) = {NULL, (void (*)(void))on_presented};
    struct wl_display *display = wl_display_connect_to_fd(pair[0]);
    struct wl_proxy *feedback = wl_proxy_create((struct wl_proxy *)display, &interface);
    wl_proxy_add_listener(feedback, listener, NULL);
    struct timespec time = as_timespec(now.kernel_ns);
    uint32_t event[] = {
        wl_proxy_get_id(feedback), 36 << 16 | 1, 0, time.tv_sec, time.tv_nsec, 1, 2, 3, 4};
    send_bytes(pair[1], event, sizeof event);
    wl_display_dispatch(display);
    wl_proxy_destroy(feedback);
    wl_display_disconnect(display);
}

void before_freeze(void) {
    moments[0] = take_moment();
}

void when_frozen(void) {
    kernel_usleep(400000);
    moments[1] = take_moment();
}

bool after_freeze(int frames_since) {
    (void)frames_since;
    moments[2] = take_moment();
    for (int i = 0; i < 3; i++) {
        int pair[2];
        socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        now = moments[i];
        ask_drm(pair);
        ask_compositor(pair);
    }
    return false;
}
