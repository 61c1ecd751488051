/* The commands that choose what the debugger's picture shows, and that look at its pixels. */
#include "inject/session/call.h"

/* Each starts from what is on show, so that must be up to date. NULL unless a frame is frozen. */
static struct debugger *look(struct call *call) {
    struct session *session = call->session;
    if (!call_check_frozen(call)) {
        return NULL;
    }
    if (!call->is_brief_freeze) {
        view_suggest_mode(&session->view, MODE_DEBUGGER);
    }
    debugger_update_step(session->frozen, session_display(session));
    return session->frozen;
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
    struct debugger *frozen = look(call);
    if (!frozen) {
        return false;
    }
    unsigned attachments = debugger_attachments(frozen);
    const struct image_selector *shown = &debugger_step(frozen)->view.selector;
    int attachment = shown->texture ? FRAME_MAX_ATTACHMENTS - 1 : shown->attachment;
    for (int tries = 0; tries < FRAME_MAX_ATTACHMENTS; tries++) {
        attachment = command_cycle(call->command, attachment, FRAME_MAX_ATTACHMENTS);
        if (attachments >> attachment & 1) {
            debugger_viewer(frozen)->selector = (struct image_selector){attachment};
            return true;
        }
    }
    return FAIL(&call->error, "the draw's target has no %s", frame_attachment_names[attachment]);
}

bool run_texture(struct call *call) {
    struct debugger *frozen = look(call);
    int number = frozen ? (int)debugger_step(frozen)->view.selector.texture : 0;
    if (frozen && !debugger_step(frozen)->view.texture_count &&
        (call->command->number || call->command->movement != MOVE_TO)) {
        return FAIL(&call->error, "the draw samples no textures");
    }
    if (!frozen ||
        !cycle(call, &number, (int)debugger_step(frozen)->view.texture_count + 1, "texture")) {
        return false;
    }
    viewer_show_texture(debugger_viewer(frozen), (size_t)number);
    return true;
}

static struct debugger *look_at_texture(struct call *call) {
    struct debugger *frozen = look(call);
    if (frozen && !debugger_step(frozen)->view.selector.texture) {
        error_format(&call->error, "no texture is on show; %s first",
                     queued_is_by_hand(call->queued) ? "press X" : "use 'texture N'");
        return NULL;
    }
    if (frozen) {
        debugger_viewer(frozen)->selector = debugger_step(frozen)->view.selector;
    }
    return frozen;
}

bool run_level(struct call *call) {
    struct debugger *frozen = look_at_texture(call);
    return frozen && cycle(call, &debugger_viewer(frozen)->selector.level,
                           debugger_step(frozen)->view.level_count, "level");
}

bool run_layer(struct call *call) {
    struct debugger *frozen = look_at_texture(call);
    return frozen && cycle(call, &debugger_viewer(frozen)->selector.layer,
                           debugger_step(frozen)->view.layer_count, "layer");
}

bool run_channel(struct call *call) {
    struct debugger *frozen = look(call);
    if (frozen) {
        debugger_viewer(frozen)->channel =
            command_cycle(call->command, debugger_viewer(frozen)->channel, CHANNEL_COUNT);
    }
    return frozen != NULL;
}

bool run_highlight(struct call *call) {
    if (!call_check_frozen(call)) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(call->session->frozen);
    viewer->highlights = switching_apply(call->command->switching, viewer->highlights);
    return true;
}

static struct debugger *look_at_pixels(struct call *call) {
    struct debugger *frozen = look(call);
    if (frozen && !debugger_step(frozen)->pixels.data) {
        call->error = debugger_step(frozen)->problem;
        return NULL;
    }
    return frozen;
}

/* A pixel that the command names stays where it is on the screen. */
bool run_zoom(struct call *call) {
    const struct command *command = call->command;
    struct debugger *frozen = look_at_pixels(call);
    if (!frozen) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(frozen);
    int zoom = command->movement == MOVE_TO     ? (int)command->number
               : command->movement == MOVE_NEXT ? viewer->zoom * 2
                                                : viewer->zoom / 2;
    viewer_zoom(viewer, &debugger_step(frozen)->pixels, CLAMP(zoom, 1, COMMAND_MAX_ZOOM),
                command->x >= 0 ? (int[]){command->x, command->y} : NULL);
    return true;
}

/* The view follows it, unless the pointer put it there. */
bool run_cursor(struct call *call) {
    const struct command *command = call->command;
    struct debugger *frozen = look_at_pixels(call);
    if (!frozen) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(frozen);
    const struct pixels *pixels = &debugger_step(frozen)->pixels;
    if (command->movement != MOVE_TO) {
        viewer_move_cursor(viewer, pixels, command->x, command->y);
    } else if (!viewer_set_cursor(viewer, pixels, command->x, command->y, &call->error)) {
        return false;
    }
    if (command->movement != MOVE_TO || !queued_is_by_hand(call->queued)) {
        viewer_centre_on_cursor(viewer, pixels);
    }
    return true;
}

bool run_picture(struct call *call) {
    struct debugger *frozen = look_at_pixels(call);
    return frozen &&
           (debugger_update_image(frozen, session_display(call->session), 0) ||
            FAIL(&call->error, "out of memory")) &&
           image_save_png(debugger_image(frozen), call->path, &call->error);
}

bool run_pixel(struct call *call) {
    struct debugger *frozen = call->session->frozen;
    struct json document = call_begin_document(call);
    debugger_viewer(frozen)->selector.texture = 0;
    return run_cursor(call) && debugger_trace_pixel(frozen, &document, &call->error) &&
           call_deliver(call, &document);
}
