/* The commands that choose what the debugger's picture shows, and that look at its pixels. */
#include "frame_debugger/gl/probe/pixel_history.h"
#include "inject/session/call.h"
#include "profiler/gl/experiments/override.h"

/* Each starts from what is on show, so that must be up to date. NULL unless a frame is frozen. */
static struct frozen *look(struct call *call) {
    struct session *session = call->session;
    if (!call_check_frozen(call)) {
        return NULL;
    }
    if (!call->is_brief_freeze) {
        view_suggest_mode(&session->view, MODE_DEBUGGER);
    }
    frozen_update_step(&session->frozen, session->view.mode);
    return &session->frozen;
}

static bool cycle(struct call *call, int *value, int count, const char *noun) {
    int next = command_cycle(call->command, *value, count);
    if (next < 0) {
        return FAIL(&call->error, "there is no %s %llu; the range is 0-%d", noun,
                    (unsigned long long)call->command->number, count - 1);
    }
    *value = next;
    return true;
}

bool run_attachment(struct call *call) {
    struct frozen *frozen = look(call);
    if (!frozen) {
        return false;
    }
    const struct frame_summary *summary = frozen_summary(frozen);
    unsigned attachments =
        frozen->selected ? frame_summary_target(summary, frozen->selected)->attachments : 1;
    const struct image_selector *shown = &frozen->step.view.selector;
    int attachment = shown->texture ? FRAME_MAX_ATTACHMENTS - 1 : shown->attachment;
    for (int tries = 0; tries < FRAME_MAX_ATTACHMENTS; tries++) {
        attachment = command_cycle(call->command, attachment, FRAME_MAX_ATTACHMENTS);
        if (attachments >> attachment & 1) {
            frozen->viewer.selector = (struct image_selector){attachment};
            return true;
        }
    }
    return FAIL(&call->error, "the draw's target has no %s", frame_attachment_names[attachment]);
}

bool run_texture(struct call *call) {
    struct frozen *frozen = look(call);
    int number = frozen ? (int)frozen->step.view.selector.texture : 0;
    if (frozen && !frozen->step.view.texture_count &&
        (call->command->number || call->command->movement != MOVE_TO)) {
        return FAIL(&call->error, "the draw samples no textures");
    }
    if (!frozen || !cycle(call, &number, (int)frozen->step.view.texture_count + 1, "texture")) {
        return false;
    }
    frozen->viewer.selector =
        (struct image_selector){frozen->viewer.selector.attachment, (size_t)number};
    frozen->viewer.zoom = 1;
    frozen->viewer.has_cursor = false;
    return true;
}

static struct frozen *look_at_texture(struct call *call) {
    struct frozen *frozen = look(call);
    if (frozen && !frozen->step.view.selector.texture) {
        error_format(&call->error, "no texture is on show; %s first",
                     queued_is_by_hand(call->queued) ? "press X" : "use 'texture N'");
        return NULL;
    }
    if (frozen) {
        frozen->viewer.selector = frozen->step.view.selector;
    }
    return frozen;
}

bool run_level(struct call *call) {
    struct frozen *frozen = look_at_texture(call);
    return frozen &&
           cycle(call, &frozen->viewer.selector.level, frozen->step.view.level_count, "level");
}

bool run_layer(struct call *call) {
    struct frozen *frozen = look_at_texture(call);
    return frozen &&
           cycle(call, &frozen->viewer.selector.layer, frozen->step.view.layer_count, "layer");
}

bool run_channel(struct call *call) {
    struct frozen *frozen = look(call);
    if (frozen) {
        frozen->viewer.channel =
            command_cycle(call->command, frozen->viewer.channel, CHANNEL_COUNT);
    }
    return frozen != NULL;
}

bool run_highlight(struct call *call) {
    struct viewer *viewer = &call->session->frozen.viewer;
    viewer->highlights = switching_apply(call->command->switching, viewer->highlights);
    return call_check_frozen(call);
}

static struct frozen *look_at_pixels(struct call *call) {
    struct frozen *frozen = look(call);
    if (frozen && !frozen->step.pixels.data) {
        call->error = frozen->step.problem;
        return NULL;
    }
    return frozen;
}

/* From 0 to 1. */
static double place_of(const struct frozen *frozen, const int *pixel, size_t axis) {
    const struct pixels *pixels = &frozen->step.pixels;
    return MIN_OF((pixel[axis] + 0.5) / (axis ? pixels->height : pixels->width), 1);
}

/* A pixel that the command names stays where it is on the screen. */
bool run_zoom(struct call *call) {
    const struct command *command = call->command;
    struct frozen *frozen = look_at_pixels(call);
    if (!frozen) {
        return false;
    }
    struct viewer *viewer = &frozen->viewer;
    int zoom = command->movement == MOVE_TO     ? (int)command->number
               : command->movement == MOVE_NEXT ? viewer->zoom * 2
                                                : viewer->zoom / 2;
    zoom = CLAMP(zoom, 1, COMMAND_MAX_ZOOM);
    for (size_t axis = 0; axis < 2; axis++) {
        double *centre = &viewer->centre[axis];
        *centre = viewer->zoom > 1 ? *centre : 0.5;
        if (command->x >= 0) {
            double fixed = place_of(frozen, (int[]){command->x, command->y}, axis);
            *centre = fixed + (*centre - fixed) * viewer->zoom / zoom;
        } else if (viewer->has_cursor) {
            *centre = place_of(frozen, viewer->cursor, axis);
        }
    }
    viewer->zoom = zoom;
    return true;
}

/* The view follows it, unless the pointer put it there. */
bool run_cursor(struct call *call) {
    const struct command *command = call->command;
    struct frozen *frozen = look_at_pixels(call);
    if (!frozen) {
        return false;
    }
    struct viewer *viewer = &frozen->viewer;
    const int size[2] = {frozen->step.pixels.width, frozen->step.pixels.height};
    const int given[2] = {command->x, command->y};
    if (command->movement == MOVE_TO && (command->x >= size[0] || command->y >= size[1])) {
        return FAIL(&call->error, "there is no pixel %d %d; the image is %d×%d", command->x,
                    command->y, size[0], size[1]);
    }
    for (size_t axis = 0; axis < 2; axis++) {
        int middle = number_floor(size[axis] * (viewer->zoom > 1 ? viewer->centre[axis] : 0.5));
        int from = viewer->has_cursor ? viewer->cursor[axis] : middle;
        /* About a pixel of the screen or more, so that a held key gets somewhere. */
        int step = MAX_OF(size[axis] / (64 * viewer->zoom), 1);
        viewer->cursor[axis] = command->movement == MOVE_TO
                                   ? given[axis]
                                   : CLAMP(from + given[axis] * step, 0, size[axis] - 1);
        if (command->movement != MOVE_TO || !queued_is_by_hand(call->queued)) {
            viewer->centre[axis] = place_of(frozen, viewer->cursor, axis);
        }
    }
    viewer->has_cursor = true;
    return true;
}

bool run_picture(struct call *call) {
    struct frozen *frozen = look_at_pixels(call);
    return frozen &&
           (frozen_update_image(frozen, call->session->view.mode, 0) ||
            FAIL(&call->error, "out of memory")) &&
           image_save_png(&frozen->image, call->path, &call->error);
}

bool run_pixel(struct call *call) {
    static const unsigned no_experiments = 0;
    struct frozen *frozen = &call->session->frozen;
    struct viewer *viewer = &frozen->viewer;
    const struct frame *frame = frozen->captured->frame;
    viewer->selector.texture = 0;
    struct pixel_history history = {0};
    if (!run_cursor(call) ||
        !replay_find_image(frame, frozen->selected, viewer->selector.attachment, &history.image,
                           &call->error)) {
        return false;
    }
    history.target = frozen->step.view.title;
    history.x = viewer->cursor[0];
    history.y = viewer->cursor[1];
    struct inspector_rows *table = &frozen->step.view.inspectors[INSPECTOR_PIXEL];
    inspector_rows_finish(table);
    bool is_traced =
        pixel_history_trace(&history, frame, override_visitor(&no_experiments), &call->error);
    if (is_traced) {
        pixel_history_describe(&history, table);
        viewer->inspector = INSPECTOR_PIXEL;
        viewer->rows[INSPECTOR_PIXEL] = 0;
        struct json document = call_begin_document(call);
        pixel_history_write(&history, frame, &document);
        is_traced = call_deliver(call, &document);
    }
    ARRAY_FINISH(&history.touches);
    return is_traced;
}
