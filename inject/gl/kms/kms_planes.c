#include "inject/gl/kms/kms_planes.h"

#include "base/text.h"
#include "inject/gl/kms/kms_library.h"
#include "inject/input/scanout.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CONNECTORS = 8,
};

/* The handles are new ones, for the caller to close. */
static bool describe_framebuffer(int fd, struct drm_mode_fb_cmd2 *described) {
    if (drm.drmIoctl(fd, DRM_IOCTL_MODE_GETFB2, described) == 0) {
        return true;
    }
    /* All that Linux has before 5.7. */
    struct drm_mode_fb_cmd old = {.fb_id = described->fb_id};
    if (drm.drmIoctl(fd, DRM_IOCTL_MODE_GETFB, &old) != 0) {
        return false;
    }
    described->width = old.width;
    described->height = old.height;
    described->pixel_format = old.bpp == 16 ? DRM_FORMAT_RGB565 : DRM_FORMAT_XRGB8888;
    described->handles[0] = old.handle;
    return true;
}

static void close_handles(int fd, const uint32_t *handles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool is_new = handles[i] != 0;
        for (size_t earlier = 0; earlier < i; earlier++) {
            is_new &= handles[earlier] != handles[i];
        }
        if (is_new) {
            drm.drmIoctl(fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){handles[i]});
        }
    }
}

/* By the memory itself: a size says nothing where there are two screens, or a video plane. */
static void add_if_it_shows(struct kms_planes *planes, struct kms_plane plane,
                            const struct gbm_surface *surface) {
    struct drm_mode_fb_cmd2 shown = {.fb_id = plane.app_framebuffer};
    if (!shown.fb_id || !describe_framebuffer(planes->fd, &shown)) {
        return;
    }
    int dma_buf = -1;
    if (drm.drmPrimeHandleToFD(planes->fd, shown.handles[0], DRM_CLOEXEC, &dma_buf) == 0) {
        struct kms_plane *added =
            gbm_surface_owns(surface, dma_buf) ? ARRAY_PUSH(&planes->list) : NULL;
        if (added) {
            *added = plane;
            planes->width = shown.width;
            planes->height = shown.height;
            planes->format = shown.pixel_format;
        }
        close(dma_buf);
    }
    close_handles(planes->fd, shown.handles, COUNT_OF(shown.handles));
}

static struct kms_plane read_plane(int fd, uint32_t id) {
    struct kms_plane plane = {id};
    drmModeObjectProperties *properties =
        drm.drmModeObjectGetProperties(fd, id, DRM_MODE_OBJECT_PLANE);
    for (uint32_t i = 0; properties && !plane.fb_property && i < properties->count_props; i++) {
        drmModePropertyRes *property = drm.drmModeGetProperty(fd, properties->props[i]);
        if (property && strcmp(property->name, "FB_ID") == 0) {
            plane.fb_property = property->prop_id;
            plane.app_framebuffer = (uint32_t)properties->prop_values[i];
        }
        drm.drmModeFreeProperty(property);
    }
    drm.drmModeFreeObjectProperties(properties);
    return plane;
}

static void search_planes(struct kms_planes *planes, int reader,
                          const struct gbm_surface *surface) {
    drmModePlaneRes *resources = drm.drmModeGetPlaneResources(reader);
    for (uint32_t i = 0; resources && i < resources->count_planes; i++) {
        add_if_it_shows(planes, read_plane(reader, resources->planes[i]), surface);
    }
    drm.drmModeFreePlaneResources(resources);
}

/* Only an atomic client sees every plane, and what the app's descriptor sees must not change. */
static void search_planes_as_atomic_client(struct kms_planes *planes,
                                           const struct gbm_surface *surface) {
    char path[32];
    int reader =
        open(text_format(path, sizeof path, "/proc/self/fd/%d", planes->fd), O_RDWR | O_CLOEXEC);
    if (reader >= 0) {
        drm.drmSetClientCap(reader, DRM_CLIENT_CAP_ATOMIC, 1);
        search_planes(planes, reader, surface);
        close(reader);
    }
}

static struct kms_plane read_crtc(int fd, uint32_t id) {
    drmModeCrtc *crtc = drm.drmModeGetCrtc(fd, id);
    struct kms_plane plane = {id,
                              .app_framebuffer = crtc && crtc->mode_valid ? crtc->buffer_id : 0};
    drm.drmModeFreeCrtc(crtc);
    return plane;
}

static void search_crtcs(struct kms_planes *planes, const struct gbm_surface *surface) {
    drmModeRes *resources = drm.drmModeGetResources(planes->fd);
    for (int i = 0; resources && i < resources->count_crtcs; i++) {
        add_if_it_shows(planes, read_crtc(planes->fd, resources->crtcs[i]), surface);
    }
    drm.drmModeFreeResources(resources);
}

struct search {
    struct kms_planes *planes;
    const struct gbm_surface *surface;
};

static bool search_device(int fd, void *data) {
    const struct search *search = data;
    struct kms_planes *planes = search->planes;
    planes->fd = fd;
    search_planes(planes, fd, search->surface);
    if (planes->list.count == 0) {
        search_planes_as_atomic_client(planes, search->surface);
    }
    if (planes->list.count == 0) {
        search_crtcs(planes, search->surface);
    }
    return planes->list.count > 0;
}

/* Not the GBM device's descriptor: a board may render on one device and scan out from another. */
bool kms_planes_find(struct kms_planes *planes, const struct gbm_surface *surface,
                     struct error *error) {
    return scanout_find_master(search_device, &(struct search){planes, surface}) >= 0 ||
           FAIL(error, "no plane of a lit screen shows the app's surface");
}

static int list_connectors(int fd, uint32_t crtc, uint32_t connectors[MAX_CONNECTORS]) {
    int count = 0;
    drmModeRes *resources = drm.drmModeGetResources(fd);
    for (int i = 0; resources && i < resources->count_connectors && count < MAX_CONNECTORS; i++) {
        drmModeConnector *connector = drm.drmModeGetConnectorCurrent(fd, resources->connectors[i]);
        drmModeEncoder *encoder =
            connector ? drm.drmModeGetEncoder(fd, connector->encoder_id) : NULL;
        if (encoder && encoder->crtc_id == crtc) {
            connectors[count++] = connector->connector_id;
        }
        drm.drmModeFreeEncoder(encoder);
        drm.drmModeFreeConnector(connector);
    }
    drm.drmModeFreeResources(resources);
    return count;
}

static bool set_framebuffer(int fd, const struct kms_plane *plane, uint32_t framebuffer) {
    if (plane->fb_property) {
        return drm.drmModeObjectSetProperty(fd, plane->id, DRM_MODE_OBJECT_PLANE,
                                            plane->fb_property, framebuffer) == 0;
    }
    uint32_t connectors[MAX_CONNECTORS];
    int count = list_connectors(fd, plane->id, connectors);
    drmModeCrtc *crtc = drm.drmModeGetCrtc(fd, plane->id);
    bool is_set = crtc && count > 0 &&
                  drm.drmModeSetCrtc(fd, plane->id, framebuffer, crtc->x, crtc->y, connectors,
                                     count, &crtc->mode) == 0;
    drm.drmModeFreeCrtc(crtc);
    return is_set;
}

static uint32_t shown_framebuffer(int fd, const struct kms_plane *plane) {
    if (!plane->fb_property) {
        return read_crtc(fd, plane->id).app_framebuffer;
    }
    drmModePlane *state = drm.drmModeGetPlane(fd, plane->id);
    uint32_t framebuffer = state ? state->fb_id : 0;
    drm.drmModeFreePlane(state);
    return framebuffer;
}

bool kms_planes_show(const struct kms_planes *planes, uint32_t framebuffer) {
    bool is_shown = false;
    ARRAY_FOR_EACH (plane, &planes->list) {
        is_shown |= set_framebuffer(planes->fd, plane, framebuffer);
    }
    return is_shown;
}

/* Another thread of the app's may have flipped since. */
void kms_planes_restore(const struct kms_planes *planes, uint32_t framebuffer) {
    ARRAY_FOR_EACH (plane, &planes->list) {
        if (shown_framebuffer(planes->fd, plane) == framebuffer) {
            set_framebuffer(planes->fd, plane, plane->app_framebuffer);
        }
    }
}
