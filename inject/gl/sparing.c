#include "inject/gl/sparing.h"

#include "base/slow_path.h"
#include "inject/api/experiment_mask.h"
#include "inject/gl/damage.h"

void sparing_set_tracking(bool is_on) {
    static bool had_slow_path;
    /* An experiment keeps draws off the fast path by itself. Until one is on, this must. */
    bool needs_slow_path = is_on && !experiments_alter_draws(experiment_mask_effective());
    slow_path_change(had_slow_path, needs_slow_path);
    had_slow_path = needs_slow_path;
    pixel_flow_set_on(is_on);
}

const struct pixel_flow_window *sparing_window(void) {
    static THREAD_LOCAL struct pixel_flow_window window;
    struct gl_surface *surface = pixel_flow_is_on() ? gl_surface_current : NULL;
    if (!surface) {
        window = (struct pixel_flow_window){0};
        return &window;
    }
    if (!surface->base.width) {
        surface->window_system->refresh(surface);
    }
    bool keeps = damage_keeps_pixels(surface);
    window = (struct pixel_flow_window){surface, surface->base.width, surface->base.height, keeps,
                                        keeps && surface->base.native.is_window};
    return &window;
}
