#include "inject/gl/sparing.h"

#include "base/slow_path.h"
#include "inject/session/diagnosing.h"

static bool alters(const struct command *command) {
    return command->id == COMMAND_EXPERIMENT && command->choice != EXPERIMENT_NO_VSYNC &&
           command->switching != SWITCH_OFF;
}

/* A script's experiment then takes effect in the very frame that it names. */
static bool is_due(const struct session *session) {
    for (size_t i = session->queue_head; i < session->queue.count; i++) {
        if (alters(&session->queue.items[i].command)) {
            return true;
        }
    }
    uint64_t last_frame = session->presented + 1 + PERSISTENCE_WARM_UP_FRAMES;
    for (size_t i = session->next_scheduled; i < session->options.script.count; i++) {
        const struct scheduled *next = &session->options.script.items[i];
        if (next->frame > last_frame) {
            break;
        }
        ARRAY_FOR_EACH (command, &next->commands) {
            if (alters(command)) {
                return true;
            }
        }
    }
    return false;
}

static void set_watching(bool watches) {
    static bool was_watching;
    slow_path_change(was_watching, watches);
    was_watching = watches;
}

void sparing_stop(void) {
    set_watching(false);
    pixel_flow_set_on(false);
}

void sparing_begin_frame(const struct session *session) {
    bool is_altering = experiments_alter_draws(capture_live_experiments);
    bool is_on = is_altering || diagnosing_is_on(session) || is_due(session);
    /* Or draws would take the short way, unseen. */
    set_watching(is_on && !is_altering);
    pixel_flow_set_on(is_on);
}

void sparing_close_frame(struct surface *surface) {
    surface->meter.spared_draws = pixel_flow_end_frame(surface, surface->history.added == 1);
}

const struct pixel_flow_window *sparing_window(void) {
    static THREAD_LOCAL struct pixel_flow_window window;
    struct surface *surface = pixel_flow_is_on() ? surface_current : NULL;
    if (!surface) {
        window = (struct pixel_flow_window){0};
        return &window;
    }
    if (!surface->width) {
        surface->ops->refresh(surface);
    }
    bool keeps =
        surface->keeps_contents || surface->is_single_buffered || surface->damage.app_asks_age;
    window = (struct pixel_flow_window){surface, surface->width, surface->height, keeps,
                                        keeps && surface->native.is_window};
    return &window;
}
