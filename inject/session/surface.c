#include "inject/session/surface.h"

#include "base/slow_path.h"
#include "gl/context.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"
#include "profiler/gl/usage/programs.h"
#include "profiler/recording/threads.h"

THREAD_LOCAL struct surface *surface_current;

static void name_driver(struct surface *surface) {
    const struct gl_features *features = &gl_current->features;
    text_format(surface->renderer, sizeof surface->renderer, "%s", gl_current->renderer);
    text_format(surface->api, sizeof surface->api, "OpenGL%s %d.%d", features->is_es ? " ES" : "",
                features->version / 10, features->version % 10);
}

void surface_set_current(struct surface *surface) {
    surface_current = surface;
    if (surface && gl_current) {
        name_driver(surface);
    }
    if (gl_current) {
        tally_note_context(gl_current->share_group, surface && surface->native.is_window);
        threads_note_context(gl_current->number);
        programs_enter_context();
    }
}

static void do_nothing(struct surface *surface) {
    (void)surface;
}

static bool refuse_context(struct surface *surface, struct error *error) {
    (void)surface;
    return FAIL(error, "the app has no surface to show it on");
}

static void ignore_freeze(struct surface *surface, bool is_frozen) {
    (void)surface;
    (void)is_frozen;
}

struct surface *surface_placeholder(void) {
    static const struct surface_ops ops = {
        .refresh = do_nothing, .enter_hud_context = refuse_context, .set_frozen = ignore_freeze};
    static struct surface placeholder;
    placeholder.ops = &ops;
    name_driver(&placeholder);
    return &placeholder;
}

void surface_finish(struct surface *surface) {
    slow_path_change(surface->damage.age_to_repair, false);
    if (surface->input) {
        surface->input->ops->close(surface->input);
    }
    pixel_flow_forget_surface(surface);
    overlay_finish(&surface->overlay);
    history_finish(&surface->history);
    ARRAY_FINISH(&surface->meter.calls.rows);
}
