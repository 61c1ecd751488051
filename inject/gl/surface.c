#include "inject/gl/surface.h"

#include "base/slow_path.h"
#include "gl/context.h"
#include "inject/gl/api_ops.h"
#include "inject/gl/overlay.h"
#include "inject/gl/surface_ops.h"
#include "inject/session/idle.h"
#include "inject/session/session.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/recording/threads.h"

THREAD_LOCAL struct gl_surface *gl_surface_current;

void gl_surface_init(struct gl_surface *surface, const struct window_system_ops *window_system) {
    surface->base.api = &gl_api_ops;
    surface->base.ops = &gl_surface_ops;
    surface->window_system = window_system;
    pthread_mutex_init(&surface->overlay.context_lock, NULL);
}

void gl_surface_finish(struct gl_surface *surface) {
    slow_path_change(surface->damage.age_to_repair, false);
    idle_forget_surface(&surface->base);
    session_forget_surface(&surface->base);
    tally_forget_surface(&surface->tally);
    pixel_flow_forget_surface(surface);
    gl_overlay_finish(&surface->overlay);
    cover_finish(&surface->kept.copy);
}

void gl_surface_identify(struct gl_surface *surface) {
    if (gl_current && surface->identified_by != gl_current->number) {
        surface->identified_by = gl_current->number;
        gl_api_ops.identify(&surface->base.device);
    }
}

void gl_surface_set_current(struct gl_surface *surface) {
    gl_surface_current = surface;
    /* Later the HUD of an idle app may be reading it. */
    if (surface && !surface->identified_by) {
        gl_surface_identify(surface);
    }
    if (surface) {
        usage_leave_untraced(surface->plan.stack_needs.untraced_findings);
    }
    tally_note_context(gl_current ? gl_current->share_group : NULL,
                       surface ? &surface->tally : NULL, surface && surface->base.native.is_window);
    if (gl_current) {
        threads_note_context(gl_current->number);
        programs_enter_context();
    }
}

static void do_nothing(struct gl_surface *surface) {
    (void)surface;
}

static enum hud_entry refuse_context(struct gl_surface *surface, bool may_skip,
                                     struct error *error) {
    (void)surface;
    (void)may_skip;
    error_format(error, "the app has no surface to show it on");
    return HUD_REFUSED;
}

static void ignore_freeze(struct gl_surface *surface, bool is_frozen) {
    (void)surface;
    (void)is_frozen;
}

struct gl_surface *gl_surface_placeholder(void) {
    static const struct window_system_ops no_window_system = {
        .refresh = do_nothing,
        .enter_hud_context = refuse_context,
        .set_frozen = ignore_freeze,
    };
    static struct gl_surface placeholder;
    if (!placeholder.window_system) {
        gl_surface_init(&placeholder, &no_window_system);
    }
    return &placeholder;
}
