/* libdrm's vblank timestamps, moved to the app's clock. */
#include "inject/clock/virtual_time.h"
#include "inject/preload/export.h"

#include <xf86drm.h>

static void *look_up(const char *name) {
    void *address = symbol_next(name);
    return address ? address : symbol_anywhere(name);
}

#define DRM(name) SYMBOL_ONCE(look_up, name)

/* The handlers of the call that this thread is in. */
static THREAD_LOCAL const drmEventContext *app_handlers;

static bool shifts_for(const void *caller) {
    return virtual_time_is_active() && virtual_time_applies_to(caller);
}

static struct timespec shift(int64_t seconds, int64_t microseconds) {
    return ns_to_timespec(
        virtual_time_shift_timestamp_ns(seconds * NS_PER_SECOND + microseconds * NS_PER_US));
}

static void on_vblank(int fd, unsigned sequence, unsigned seconds, unsigned us, void *data) {
    struct timespec time = shift(seconds, us);
    app_handlers->vblank_handler(fd, sequence, time.tv_sec, time.tv_nsec / NS_PER_US, data);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned us, void *data) {
    struct timespec time = shift(seconds, us);
    app_handlers->page_flip_handler(fd, sequence, time.tv_sec, time.tv_nsec / NS_PER_US, data);
}

static void on_crtc_flip(int fd, unsigned sequence, unsigned seconds, unsigned us, unsigned crtc,
                         void *data) {
    struct timespec time = shift(seconds, us);
    app_handlers->page_flip_handler2(fd, sequence, time.tv_sec, time.tv_nsec / NS_PER_US, crtc,
                                     data);
}

static void on_sequence(int fd, uint64_t sequence, uint64_t ns, uint64_t data) {
    app_handlers->sequence_handler(fd, sequence, virtual_time_shift_timestamp_ns((int64_t)ns),
                                   data);
}

/* The struct ends after the members that its version has. */
static int hook_drmHandleEvent(int fd, drmEventContext *handlers) {
    if (!shifts_for(CALLER) || !handlers) {
        return DRM(drmHandleEvent)(fd, handlers);
    }
    int version = handlers->version;
    drmEventContext shifting = {
        .version = version < DRM_EVENT_CONTEXT_VERSION ? version : DRM_EVENT_CONTEXT_VERSION,
        .vblank_handler = version >= 1 && handlers->vblank_handler ? on_vblank : NULL,
        .page_flip_handler = version >= 2 && handlers->page_flip_handler ? on_flip : NULL,
        .page_flip_handler2 = version >= 3 && handlers->page_flip_handler2 ? on_crtc_flip : NULL,
        .sequence_handler = version >= 4 && handlers->sequence_handler ? on_sequence : NULL,
    };
    const drmEventContext *outer = app_handlers;
    app_handlers = handlers;
    int result = DRM(drmHandleEvent)(fd, &shifting);
    app_handlers = outer;
    return result;
}
HOOK_EXPORT(drmHandleEvent)

/* A request for an event gets no timestamp back, and keeps its data where one would be. */
static int hook_drmWaitVBlank(int fd, drmVBlank *vblank) {
    bool gets_time = vblank && !(vblank->request.type & DRM_VBLANK_EVENT);
    int result = DRM(drmWaitVBlank)(fd, vblank);
    if (result == 0 && gets_time && shifts_for(CALLER)) {
        struct timespec time = shift(vblank->reply.tval_sec, vblank->reply.tval_usec);
        vblank->reply.tval_sec = time.tv_sec;
        vblank->reply.tval_usec = time.tv_nsec / NS_PER_US;
    }
    return result;
}
HOOK_EXPORT(drmWaitVBlank)

static int hook_drmCrtcGetSequence(int fd, uint32_t crtc, uint64_t *sequence, uint64_t *ns) {
    int result = DRM(drmCrtcGetSequence)(fd, crtc, sequence, ns);
    if (result == 0 && ns && shifts_for(CALLER)) {
        *ns = virtual_time_shift_timestamp_ns((int64_t)*ns);
    }
    return result;
}
HOOK_EXPORT(drmCrtcGetSequence)
