#include "inject/session/parts/present.h"

#include "inject/session/parts/lock.h"

#include <assert.h>

static const struct api_ops *latest_api;
static struct surface *presenting;
static unsigned surface_count;
static _Atomic uint64_t frame_count;

void present_set_api(const struct api_ops *api) {
    latest_api = api;
}

const struct api_ops *present_api(void) {
    return latest_api;
}

void present_enter(struct surface *surface) {
    assert(session_is_locked());
    presenting = surface;
    latest_api = surface->api;
}

void present_leave(void) {
    presenting = NULL;
}

struct surface *present_surface(void) {
    assert(session_is_locked());
    return presenting;
}

void present_number_surface(struct surface *surface) {
    if (!surface->number) {
        surface->number = ++surface_count;
    }
}

uint64_t present_count_frame(void) {
    assert(session_is_locked());
    return ++frame_count;
}

uint64_t present_frame_count(void) {
    return frame_count;
}
