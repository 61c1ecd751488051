/* libdrm, which is opened when a frame is first frozen on KMS. */
#pragma once

#include "base/symbol.h"

#include <drm_fourcc.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define KMS_FUNCTIONS(X)                                                                           \
    X(drmIoctl)                                                                                    \
    X(drmModeAddFB2)                                                                               \
    X(drmModeDirtyFB)                                                                              \
    X(drmModeFreeConnector)                                                                        \
    X(drmModeFreeCrtc)                                                                             \
    X(drmModeFreeEncoder)                                                                          \
    X(drmModeFreeObjectProperties)                                                                 \
    X(drmModeFreePlane)                                                                            \
    X(drmModeFreePlaneResources)                                                                   \
    X(drmModeFreeProperty)                                                                         \
    X(drmModeFreeResources)                                                                        \
    X(drmModeGetConnectorCurrent)                                                                  \
    X(drmModeGetCrtc)                                                                              \
    X(drmModeGetEncoder)                                                                           \
    X(drmModeGetPlane)                                                                             \
    X(drmModeGetPlaneResources)                                                                    \
    X(drmModeGetProperty)                                                                          \
    X(drmModeGetResources)                                                                         \
    X(drmModeObjectGetProperties)                                                                  \
    X(drmModeObjectSetProperty)                                                                    \
    X(drmModeRmFB)                                                                                 \
    X(drmModeSetCrtc)                                                                              \
    X(drmPrimeHandleToFD)                                                                          \
    X(drmSetClientCap)

extern struct kms_library { KMS_FUNCTIONS(SYMBOL_FIELD) } drm;

bool kms_library_load(struct error *error);
