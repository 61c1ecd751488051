/* What the app has ever done, in any of its contexts. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum gl_app_feature {
    /* State that vhud cannot save and restore: set by index, or by an extension. */
    GL_APP_USES_UNSAVED_STATE = 1 << 0,
    GL_APP_USES_QUERIES = 1 << 1,
    GL_APP_USES_RENDER_MODE = 1 << 2,
    GL_APP_USES_UNKNOWN_COMMAND = 1 << 3,
    GL_APP_USES_STORAGE = 1 << 4, /* binding storage buffers, images or atomic counters */
    GL_APP_USES_BINDLESS_STORES = 1 << 5,
    GL_APP_USES_EXTERNAL_BUFFERS = 1 << 6, /* in memory that more than GL can reach */
    GL_APP_USES_IMAGES = 1 << 7,
    GL_APP_USES_MULTIVIEW = 1 << 8,
};

extern atomic_uint gl_app_features;

static inline bool gl_app_uses(enum gl_app_feature feature) {
    return atomic_load_explicit(&gl_app_features, memory_order_relaxed) & feature;
}

static inline void gl_note_app_feature(enum gl_app_feature feature) {
    if (!gl_app_uses(feature)) {
        gl_app_features |= feature;
    }
}
