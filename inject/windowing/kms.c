/* A dumb buffer of vhud's own, so that the app's GBM surface and its flip events are left alone. */
#include "inject/windowing/kms.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define FUNCTIONS(X)                                                                               \
    X(drmIoctl)                                                                                    \
    X(drmIsMaster)                                                                                 \
    X(drmModeAddFB)                                                                                \
    X(drmModeDirtyFB)                                                                              \
    X(drmModeFreeConnector)                                                                        \
    X(drmModeFreeCrtc)                                                                             \
    X(drmModeFreeEncoder)                                                                          \
    X(drmModeFreeResources)                                                                        \
    X(drmModeGetConnectorCurrent)                                                                  \
    X(drmModeGetCrtc)                                                                              \
    X(drmModeGetEncoder)                                                                           \
    X(drmModeGetResources)                                                                         \
    X(drmModeRmFB)                                                                                 \
    X(drmModeSetCrtc)

static struct { FUNCTIONS(SYMBOL_FIELD) } lib;

enum {
    DRM_DEVICE_MAJOR = 226,
    MOST_CONNECTORS = 8,
};

struct kms_screen {
    int fd;
    drmModeCrtc app; /* as the app left it */
    uint32_t connectors[MOST_CONNECTORS];
    int connector_count;
    struct drm_mode_create_dumb buffer;
    uint32_t framebuffer;
    uint8_t *pixels;
    bool is_shown;
};

/* Not the GBM device's descriptor: a board may render on one device and scan out from another. */
static int find_master(void) {
    DIR *descriptors = opendir("/proc/self/fd");
    int master = -1;
    for (const struct dirent *entry; descriptors && master < 0 && (entry = readdir(descriptors));) {
        int fd = atoi(entry->d_name);
        struct stat status;
        if (fstat(fd, &status) != 0 || !S_ISCHR(status.st_mode) ||
            major(status.st_rdev) != DRM_DEVICE_MAJOR || !lib.drmIsMaster(fd)) {
            continue;
        }
        drmModeRes *resources = lib.drmModeGetResources(fd);
        master = resources ? fd : -1;
        lib.drmModeFreeResources(resources);
    }
    if (descriptors) {
        closedir(descriptors);
    }
    return master;
}

static void choose_crtc(struct kms_screen *screen, const drmModeRes *resources, int width,
                        int height) {
    for (int i = 0; i < resources->count_crtcs; i++) {
        drmModeCrtc *crtc = lib.drmModeGetCrtc(screen->fd, resources->crtcs[i]);
        if (crtc && crtc->mode_valid && crtc->buffer_id &&
            (!screen->app.crtc_id ||
             (crtc->mode.hdisplay == width && crtc->mode.vdisplay == height))) {
            screen->app = *crtc;
        }
        lib.drmModeFreeCrtc(crtc);
    }
}

static void list_connectors(struct kms_screen *screen, const drmModeRes *resources) {
    for (int i = 0; i < resources->count_connectors; i++) {
        drmModeConnector *connector =
            lib.drmModeGetConnectorCurrent(screen->fd, resources->connectors[i]);
        drmModeEncoder *encoder =
            connector ? lib.drmModeGetEncoder(screen->fd, connector->encoder_id) : NULL;
        if (encoder && encoder->crtc_id == screen->app.crtc_id &&
            screen->connector_count < MOST_CONNECTORS) {
            screen->connectors[screen->connector_count++] = connector->connector_id;
        }
        lib.drmModeFreeEncoder(encoder);
        lib.drmModeFreeConnector(connector);
    }
}

static bool find_screen(struct kms_screen *screen, int width, int height, struct error *error) {
    screen->fd = find_master();
    drmModeRes *resources = screen->fd >= 0 ? lib.drmModeGetResources(screen->fd) : NULL;
    if (resources) {
        choose_crtc(screen, resources, width, height);
        list_connectors(screen, resources);
        lib.drmModeFreeResources(resources);
    }
    return (screen->app.crtc_id && screen->connector_count) ||
           FAIL(error, "the app has not lit a screen");
}

static bool create_buffer(struct kms_screen *screen, struct error *error) {
    struct drm_mode_create_dumb *buffer = &screen->buffer;
    *buffer = (struct drm_mode_create_dumb){
        .width = screen->app.mode.hdisplay, .height = screen->app.mode.vdisplay, .bpp = 32};
    bool is_made = lib.drmIoctl(screen->fd, DRM_IOCTL_MODE_CREATE_DUMB, buffer) == 0 &&
                   lib.drmModeAddFB(screen->fd, buffer->width, buffer->height, 24, 32,
                                    buffer->pitch, buffer->handle, &screen->framebuffer) == 0;
    struct drm_mode_map_dumb map = {.handle = buffer->handle};
    void *pixels = MAP_FAILED;
    if (is_made && lib.drmIoctl(screen->fd, DRM_IOCTL_MODE_MAP_DUMB, &map) == 0) {
        pixels = mmap(NULL, buffer->size, PROT_WRITE, MAP_SHARED, screen->fd, (off_t)map.offset);
    }
    screen->pixels = pixels == MAP_FAILED ? NULL : pixels;
    return screen->pixels || FAIL(error, "KMS would not make a buffer: %s", strerror(errno));
}

struct kms_screen *kms_borrow_screen(int width, int height, struct error *error) {
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    if (!symbol_load_library("libdrm.so.2", slots, COUNT_OF(slots), error)) {
        return NULL;
    }
    struct kms_screen *screen = calloc(1, sizeof *screen);
    if (!screen) {
        error_format(error, "out of memory");
        return NULL;
    }
    if (!find_screen(screen, width, height, error) || !create_buffer(screen, error)) {
        kms_give_back(screen);
        return NULL;
    }
    return screen;
}

static bool scan_out(struct kms_screen *screen, uint32_t framebuffer, uint32_t x, uint32_t y) {
    return lib.drmModeSetCrtc(screen->fd, screen->app.crtc_id, framebuffer, x, y,
                              screen->connectors, screen->connector_count, &screen->app.mode) == 0;
}

bool kms_show(struct kms_screen *screen, const struct image *image, struct error *error) {
    size_t width = MIN_OF((uint32_t)image->width, screen->buffer.width);
    size_t height = MIN_OF((uint32_t)image->height, screen->buffer.height);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *from = image->pixels + (image->height - 1 - y) * image->width * 4;
        uint32_t *to = (uint32_t *)(screen->pixels + y * screen->buffer.pitch);
        for (size_t x = 0; x < width; x++, from += 4) {
            to[x] = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
        }
    }
    screen->is_shown = screen->is_shown || scan_out(screen, screen->framebuffer, 0, 0);
    if (!screen->is_shown) {
        return FAIL(error, "KMS refused vhud's buffer: %s", strerror(errno));
    }
    lib.drmModeDirtyFB(screen->fd, screen->framebuffer, NULL, 0);
    return true;
}

void kms_give_back(struct kms_screen *screen) {
    if (!screen) {
        return;
    }
    if (screen->is_shown) {
        scan_out(screen, screen->app.buffer_id, screen->app.x, screen->app.y);
    }
    if (screen->pixels) {
        munmap(screen->pixels, screen->buffer.size);
    }
    if (screen->framebuffer) {
        lib.drmModeRmFB(screen->fd, screen->framebuffer);
    }
    if (screen->buffer.handle) {
        lib.drmIoctl(screen->fd, DRM_IOCTL_MODE_DESTROY_DUMB,
                     &(struct drm_mode_destroy_dumb){screen->buffer.handle});
    }
    free(screen);
}
