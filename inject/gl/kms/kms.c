/* A dumb buffer of vhud's own, so that the app's GBM surface and its flip events are left alone. */
#include "inject/gl/kms/kms.h"

#include "base/number.h"
#include "inject/gl/kms/kms_library.h"
#include "inject/gl/kms/kms_planes.h"
#include "inject/input/pixel_layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const struct pixel_format {
    uint32_t fourcc[2]; /* without alpha and with it */
    struct pixel_layout layout;
} pixel_formats[] = {
    {{DRM_FORMAT_XRGB8888, DRM_FORMAT_ARGB8888}, {4, {8, 8, 8}, {16, 8, 0}}},
    {{DRM_FORMAT_XBGR8888, DRM_FORMAT_ABGR8888}, {4, {8, 8, 8}, {0, 8, 16}}},
    {{DRM_FORMAT_XRGB2101010, DRM_FORMAT_ARGB2101010}, {4, {10, 10, 10}, {20, 10, 0}}},
    {{DRM_FORMAT_XBGR2101010, DRM_FORMAT_ABGR2101010}, {4, {10, 10, 10}, {0, 10, 20}}},
    {{DRM_FORMAT_RGB565}, {2, {5, 6, 5}, {11, 5, 0}}},
};

struct kms_screen {
    struct kms_planes planes;
    const struct pixel_format *format;
    struct drm_mode_create_dumb buffer;
    uint32_t framebuffer;
    uint8_t *pixels;
    bool is_shown;
};

/* The app's own where it can be written, since the plane is known to take that. */
static uint32_t choose_format(struct kms_screen *screen) {
    uint32_t fourcc = screen->planes.format;
    for (size_t i = 0; i < COUNT_OF(pixel_formats); i++) {
        if (pixel_formats[i].fourcc[0] == fourcc || pixel_formats[i].fourcc[1] == fourcc) {
            screen->format = &pixel_formats[i];
            return fourcc;
        }
    }
    screen->format = &pixel_formats[0];
    return screen->format->fourcc[0];
}

/* As large as the app's, so that the plane's source rectangle means the same in it. */
static bool create_buffer(struct kms_screen *screen, struct error *error) {
    int fd = screen->planes.fd;
    uint32_t fourcc = choose_format(screen);
    struct drm_mode_create_dumb *buffer = &screen->buffer;
    *buffer = (struct drm_mode_create_dumb){.width = screen->planes.width,
                                            .height = screen->planes.height,
                                            .bpp = screen->format->layout.bytes * 8U};
    bool is_made = drm.drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, buffer) == 0 &&
                   drm.drmModeAddFB2(fd, buffer->width, buffer->height, fourcc,
                                     (uint32_t[4]){buffer->handle}, (uint32_t[4]){buffer->pitch},
                                     (uint32_t[4]){0}, &screen->framebuffer, 0) == 0;
    struct drm_mode_map_dumb map = {.handle = buffer->handle};
    void *pixels = MAP_FAILED;
    if (is_made && drm.drmIoctl(fd, DRM_IOCTL_MODE_MAP_DUMB, &map) == 0) {
        pixels = mmap64(NULL, buffer->size, PROT_WRITE, MAP_SHARED, fd, (off64_t)map.offset);
    }
    screen->pixels = pixels == MAP_FAILED ? NULL : pixels;
    return screen->pixels || FAIL(error, "KMS would not make a buffer: %s", strerror(errno));
}

struct kms_screen *kms_take_screen(const struct gbm_surface *surface, struct error *error) {
    if (!kms_library_load(error)) {
        return NULL;
    }
    struct kms_screen *screen = calloc(1, sizeof *screen);
    if (!screen) {
        error_format(error, "out of memory");
        return NULL;
    }
    if (!kms_planes_find(&screen->planes, surface, error) || !create_buffer(screen, error)) {
        kms_restore_screen(screen);
        return NULL;
    }
    return screen;
}

static void write_pixels(const struct kms_screen *screen, const struct image *image) {
    int width = MIN_OF(image->width, (int)screen->buffer.width);
    int height = MIN_OF(image->height, (int)screen->buffer.height);
    for (int y = 0; y < height; y++) {
        pixel_layout_pack_row(&screen->format->layout, image, y, width,
                              screen->pixels + (size_t)y * screen->buffer.pitch);
    }
}

bool kms_show(struct kms_screen *screen, const struct image *image, struct error *error) {
    write_pixels(screen, image);
    screen->is_shown = screen->is_shown || kms_planes_show(&screen->planes, screen->framebuffer);
    if (!screen->is_shown) {
        return FAIL(error, "KMS refused vhud's buffer: %s", strerror(errno));
    }
    drm.drmModeDirtyFB(screen->planes.fd, screen->framebuffer, NULL, 0);
    return true;
}

void kms_restore_screen(struct kms_screen *screen) {
    if (!screen) {
        return;
    }
    int fd = screen->planes.fd;
    if (screen->is_shown) {
        kms_planes_restore(&screen->planes, screen->framebuffer);
    }
    if (screen->pixels) {
        munmap(screen->pixels, screen->buffer.size);
    }
    if (screen->framebuffer) {
        drm.drmModeRmFB(fd, screen->framebuffer);
    }
    if (screen->buffer.handle) {
        drm.drmIoctl(fd, DRM_IOCTL_MODE_DESTROY_DUMB,
                     &(struct drm_mode_destroy_dumb){screen->buffer.handle});
    }
    ARRAY_FINISH(&screen->planes.list);
    free(screen);
}
