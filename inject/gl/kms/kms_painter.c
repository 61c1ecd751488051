#include "inject/gl/kms/kms_painter.h"

#include "base/fork.h"
#include "base/log.h"
#include "gl/driver.h"
#include "inject/gl/kms/kms.h"

#include <stdlib.h>

struct kms_painter {
    struct painter painter;
    unsigned fork_generation;
    const struct gbm_surface *surface;
    struct kms_screen *screen; /* while a picture is shown */
};

static void withdraw(struct painter *painter) {
    struct kms_painter *kms = (struct kms_painter *)painter;
    if (kms->fork_generation == fork_generation()) {
        kms_restore_screen(kms->screen);
    }
    kms->screen = NULL;
}

static bool show(struct painter *painter, const struct window_picture *picture) {
    struct kms_painter *kms = (struct kms_painter *)painter;
    struct error error;
    if (!kms->screen) {
        kms->screen = kms_take_screen(kms->surface, &error);
    }
    if (kms->screen && kms_show(kms->screen, picture->image, &error)) {
        return true;
    }
    log_debug(LOG_DRIVER, "the idle app's HUD cannot be shown: %s", error.text);
    withdraw(painter);
    return false;
}

static void close_painter(struct painter *painter) {
    withdraw(painter);
    free(painter);
}

struct painter *painter_open_kms(const struct native_window *window) {
    static const struct painter_ops ops = {show, withdraw, close_painter};
    struct kms_painter *kms = malloc(sizeof *kms);
    if (!kms) {
        return NULL;
    }
    *kms = (struct kms_painter){{&ops}, fork_generation(), gl_offset_pointer((GLintptr)window->id)};
    return &kms->painter;
}
