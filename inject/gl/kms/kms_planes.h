/* The planes that show one of the app's GBM surfaces, and changing which framebuffer they show. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "inject/gl/kms/gbm.h"

#include <stdint.h>

struct kms_plane {
    uint32_t id;          /* or the CRTC's, where only the legacy interface is to be had */
    uint32_t fb_property; /* 0 in that case */
    uint32_t app_framebuffer;
};

/* More than one where the surface is mirrored or spans several screens. */
struct kms_planes {
    int fd; /* the app's, which is the device's master */
    uint32_t width;
    uint32_t height;
    uint32_t format; /* of the app's framebuffer, as a fourcc */
    ARRAY(struct kms_plane) list;
};

bool kms_planes_find(struct kms_planes *planes, const struct gbm_surface *surface,
                     struct error *error);

/*
 * Changes nothing of a plane but its framebuffer. It waits for a flip that is under way, and sends
 * no event.
 */
bool kms_planes_show(const struct kms_planes *planes, uint32_t framebuffer);

/* Puts the app's framebuffer back on each plane that still shows `framebuffer`. */
void kms_planes_restore(const struct kms_planes *planes, uint32_t framebuffer);
