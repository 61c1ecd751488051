/* Showing a frozen frame on a screen that the app drives through KMS. */
#pragma once

#include "base/build_options.h"
#include "base/image.h"
#include "inject/gl/kms/gbm.h"

struct kms_screen;

#if HAS_KMS
/* The planes that show the surface. If there are none, the screen is left as it is. */
struct kms_screen *kms_take_screen(const struct gbm_surface *surface, struct error *error);

bool kms_show(struct kms_screen *screen, const struct image *image, struct error *error);

/* Puts the app's own picture back. Accepts NULL. */
void kms_restore_screen(struct kms_screen *screen);
#else
static inline struct kms_screen *kms_take_screen(const struct gbm_surface *surface,
                                                 struct error *error) {
    (void)surface;
    error_format(error, "vhud was built with -Dkms=disabled");
    return NULL;
}

#define kms_show(screen, image, error) false
#define kms_restore_screen(screen) ((void)0)
#endif
