/* The commands that choose what the debugger's picture shows, and that look at its pixels. */
#include "base/number.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/naming.h"

/* Each starts from what is on show, so that must be up to date. NULL unless a frame is frozen. */
static struct debugger *shown_step(struct command_run *run) {
    if (!run_check_frozen(run)) {
        return NULL;
    }
    if (!run->is_brief_freeze) {
        view_suggest_mode(hud_state_view(), MODE_DEBUGGER);
    }
    debugger_update_step(freeze_debugger(), freeze_display());
    return freeze_debugger();
}

static bool cycle(struct command_run *run, int *value, int count, const char *noun) {
    int next = command_cycle(run->command, *value, count);
    if (next < 0) {
        return FAIL(&run->error, "there is no %s %llu; the range is 0-%d", noun,
                    (unsigned long long)run->command->number, count - 1);
    }
    *value = next;
    return true;
}

/* It takes no replay, so a line that chooses a draw and its image takes one in all. */
bool handle_view(struct command_run *run) {
    const struct command *command = run->command;
    if (!run_check_frozen(run)) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(freeze_debugger());
    size_t texture = (size_t)MIN_OF(command->number, DRAW_VIEW_MAX_TEXTURES + 1);
    if (texture != viewer->selector.texture) {
        viewer_show_texture(viewer, texture);
    }
    viewer->selector = (struct image_selector){command->choice, texture, command->x, command->y};
    return true;
}

bool handle_attachment(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    if (!debugger) {
        return false;
    }
    unsigned attachments = debugger_attachments(debugger);
    const struct image_selector *shown = &debugger_step(debugger)->view.selector;
    int attachment = shown->texture ? FRAME_MAX_ATTACHMENTS - 1 : shown->attachment;
    for (int tries = 0; tries < FRAME_MAX_ATTACHMENTS; tries++) {
        attachment = command_cycle(run->command, attachment, FRAME_MAX_ATTACHMENTS);
        if (attachments >> attachment & 1) {
            debugger_viewer(debugger)->selector =
                (struct image_selector){attachment, .layer = shown->texture ? 0 : shown->layer};
            return true;
        }
    }
    return FAIL(&run->error, "the draw's target has no %s", frame_attachment_names[attachment]);
}

bool handle_texture(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    int number = debugger ? (int)debugger_step(debugger)->view.selector.texture : 0;
    if (debugger && !debugger_step(debugger)->view.texture_count &&
        (run->command->number || run->command->movement != MOVE_TO)) {
        return FAIL(&run->error, "the draw samples no textures");
    }
    if (!debugger ||
        !cycle(run, &number, (int)debugger_step(debugger)->view.texture_count + 1, "texture")) {
        return false;
    }
    viewer_show_texture(debugger_viewer(debugger), (size_t)number);
    return true;
}

static struct debugger *shown_texture(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    if (debugger && !debugger_step(debugger)->view.selector.texture) {
        run_fail_without(run, "no texture is on show", "texture", "texture N");
        return NULL;
    }
    if (debugger) {
        debugger_viewer(debugger)->selector = debugger_step(debugger)->view.selector;
    }
    return debugger;
}

bool handle_level(struct command_run *run) {
    struct debugger *debugger = shown_texture(run);
    return debugger && cycle(run, &debugger_viewer(debugger)->selector.level,
                             debugger_step(debugger)->view.level_count, "level");
}

bool handle_layer(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    if (!debugger) {
        return false;
    }
    const struct draw_view *view = &debugger_step(debugger)->view;
    struct command from_first = *run->command;
    from_first.number -= (uint64_t)view->first_layer;
    int next = command_cycle(&from_first, view->selector.layer - view->first_layer,
                             view->last_layer - view->first_layer + 1);
    if (next < 0) {
        return FAIL(&run->error, "there is no layer %llu; the range is %d-%d",
                    (unsigned long long)run->command->number, view->first_layer, view->last_layer);
    }
    struct image_selector *chosen = &debugger_viewer(debugger)->selector;
    chosen->texture = view->selector.texture;
    chosen->level = view->selector.level;
    chosen->layer = view->first_layer + next;
    return true;
}

bool handle_channel(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    if (debugger) {
        debugger_viewer(debugger)->channel =
            command_cycle(run->command, debugger_viewer(debugger)->channel, CHANNEL_COUNT);
    }
    return debugger != NULL;
}

bool handle_highlight(struct command_run *run) {
    if (!run_check_frozen(run)) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(freeze_debugger());
    viewer->highlights = switching_apply(run->command->switching, viewer->highlights);
    return true;
}

static struct debugger *shown_pixels(struct command_run *run) {
    struct debugger *debugger = shown_step(run);
    if (debugger && !debugger_step(debugger)->pixels.data) {
        run->error = debugger_step(debugger)->problem;
        return NULL;
    }
    return debugger;
}

/* A pixel that the command names stays where it is on the screen. */
bool handle_zoom(struct command_run *run) {
    const struct command *command = run->command;
    struct debugger *debugger = shown_pixels(run);
    if (!debugger) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(debugger);
    int zoom = command->movement == MOVE_TO     ? (int)command->number
               : command->movement == MOVE_NEXT ? viewer->zoom * 2
                                                : viewer->zoom / 2;
    viewer_zoom(viewer, &debugger_step(debugger)->pixels, CLAMP(zoom, 1, COMMAND_MAX_ZOOM),
                command->x >= 0 ? (int[]){command->x, command->y} : NULL);
    return true;
}

/* The view follows it, unless the pointer put it there. */
bool handle_cursor(struct command_run *run) {
    const struct command *command = run->command;
    struct debugger *debugger = shown_pixels(run);
    if (!debugger) {
        return false;
    }
    struct viewer *viewer = debugger_viewer(debugger);
    const struct pixels *pixels = &debugger_step(debugger)->pixels;
    if (command->movement != MOVE_TO) {
        viewer_move_cursor(viewer, pixels, command->x, command->y);
    } else if (!viewer_set_cursor(viewer, pixels, command->x, command->y, &run->error)) {
        return false;
    }
    if (command->movement != MOVE_TO || !run_is_from_hud(run)) {
        viewer_centre_on_cursor(viewer, pixels);
    }
    if (run->queued->answer) {
        json_string(&run->queued->answer->details, "value",
                    viewer_read_out(pixels, viewer->cursor[0], viewer->cursor[1]).value);
    }
    return true;
}

bool handle_picture(struct command_run *run) {
    struct debugger *debugger = shown_pixels(run);
    return debugger &&
           (debugger_update_image(debugger, freeze_display(), 0) ||
            FAIL(&run->error, "out of memory")) &&
           image_save_png(debugger_image(debugger), run->path, &run->error);
}

bool handle_pixel(struct command_run *run) {
    if ((run->path || run->queued->answer) && !naming_wait_and_explain(run->queued)) {
        return run_report_cancelled(run);
    }
    struct debugger *debugger = freeze_debugger();
    struct json document = run_begin_document(run);
    struct image_selector *chosen = &debugger_viewer(debugger)->selector;
    if (chosen->texture) {
        *chosen = (struct image_selector){chosen->attachment};
    }
    return handle_cursor(run) && debugger_trace_pixel(debugger, &document, &run->error) &&
           run_deliver(run, &document);
}
