/* GBM, to learn which buffers are a surface's. The prototypes spare the build libgbm's header. */
#include "inject/gl/kms/gbm.h"
#include "inject/gl/hooks/tables.h"

#include <stddef.h>

struct gbm_bo *gbm_surface_lock_front_buffer(struct gbm_surface *surface);
void gbm_surface_release_buffer(struct gbm_surface *surface, struct gbm_bo *buffer);
void gbm_surface_destroy(struct gbm_surface *surface);

#define GBM(name) SYMBOL_ONCE(gbm_look_up, name)

static struct gbm_bo *hook_gbm_surface_lock_front_buffer(struct gbm_surface *surface) {
    struct gbm_bo *buffer = GBM(gbm_surface_lock_front_buffer)(surface);
    if (buffer) {
        gbm_note_locked(surface, buffer);
    }
    return buffer;
}

static void hook_gbm_surface_release_buffer(struct gbm_surface *surface, struct gbm_bo *buffer) {
    if (buffer) {
        gbm_note_released(surface, buffer);
    }
    GBM(gbm_surface_release_buffer)(surface, buffer);
}

static void hook_gbm_surface_destroy(struct gbm_surface *surface) {
    gbm_note_released(surface, NULL);
    GBM(gbm_surface_destroy)(surface);
}

#define HOOKS(X)                                                                                   \
    X(gbm_surface_destroy)                                                                         \
    X(gbm_surface_lock_front_buffer)                                                               \
    X(gbm_surface_release_buffer)

HOOKS(HOOK_EXPORT)
const struct hook gbm_hooks[] = {HOOKS(HOOK_ROW){NULL}};
