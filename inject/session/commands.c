#include "inject/session/commands.h"

#include "base/log.h"
#include "inject/clock/app_clock.h"
#include "inject/input/keyboard.h"
#include "inject/launch/output_name.h"
#include "inject/session/call.h"
#include "inject/session/diagnosing.h"
#include "inject/session/freeze_loop.h"
#include "inject/session/queue.h"
#include "inject/session/remote.h"
#include "inject/session/reply.h"
#include "inject/session/screen.h"

enum {
    MAX_REFUSALS = 5
};

static bool run_mode(struct call *call) {
    struct view *view = &call->session->view;
    enum mode mode = call->command->choice;
    if (call->command->switching == SWITCH_TOGGLE && view->mode == mode) {
        mode = mode == MODE_HIDDEN ? view->last_shown : MODE_DASHBOARD;
    }
    view_set_mode(view, mode);
    return true;
}

static bool run_panel(struct call *call) {
    struct view *view = &call->session->view;
    view->panels = command_switch_bit(call->command, view->panels);
    return true;
}

static bool run_sort(struct call *call) {
    struct view *view = &call->session->view;
    view->call_order = command_cycle(call->command, view->call_order, CALL_ORDER_COUNT);
    return true;
}

static bool run_experiment(struct call *call) {
    capture_live_experiments = command_switch_bit(call->command, capture_live_experiments);
    return true;
}

void commands_resume(struct session *session) {
    if (session_is_frozen(session)) {
        freeze_loop_end(session);
        if (mode_is_for_frozen_frames(session->view.last_shown)) {
            view_suggest_mode(&session->view, session->mode_before_freeze);
        }
    }
}

static bool run_resume(struct call *call) {
    commands_resume(call->session);
    return true;
}

static bool run_freeze(struct call *call) {
    struct session *session = call->session;
    if (session_is_frozen(session)) {
        return call->command->switching != SWITCH_TOGGLE || run_resume(call);
    }
    freeze_loop_begin(session);
    session->mode_before_freeze = session->view.last_shown;
    view_suggest_mode(&session->view, MODE_DEBUGGER);
    return true;
}

bool call_check_frozen(struct call *call) {
    if (session_is_frozen(call->session)) {
        return true;
    }
    return queued_is_by_hand(call->queued)
               ? FAIL(&call->error, "no frame is frozen; press %s first",
                      binding_cap("freeze").text)
               : FAIL(&call->error, "no frame is frozen; use 'freeze' first");
}

bool call_report_cancelled(struct call *call) {
    queue_drop_dependents(call->session, call->queued->batch);
    call->path = NULL;
    return queued_is_by_hand(call->queued) || FAIL(&call->error, "cancelled");
}

static bool run_speed(struct call *call) {
    static const double speeds[] = {1, 0.5, 0.25, 0.1, 0};
    const struct session *session = call->session;
    if (session->options.settings.clock == CLOCK_SETTING_REAL) {
        return FAIL(&call->error,
                    "the setting clock=real keeps vhud from altering the app's clock");
    }
    double speed = call->command->speed;
    if (call->command->movement != MOVE_TO) {
        int now = 0;
        while (speeds[now] > app_clock_speed()) {
            now++;
        }
        speed = speeds[command_cycle(call->command, now, COUNT_OF(speeds))];
    }
    app_clock_include_wall(session->options.settings.clock == CLOCK_SETTING_STOP);
    app_clock_set_speed(speed, session->last_frame_ms);
    return true;
}

static bool save_picture(struct call *call, __typeof__(screen_read) *read) {
    struct image image = {0};
    bool saved = read(call->session, &image, &call->error) &&
                 image_save_png(&image, call->path, &call->error);
    image_finish(&image);
    return saved;
}

static bool run_screenshot(struct call *call) {
    return save_picture(call, screen_read);
}

static bool run_target(struct call *call) {
    return save_picture(call, screen_read_target);
}

static bool run_inspect(struct call *call) {
    return debugger_save_inspection(call->session->frozen, capture_live_experiments, call->path,
                                    &call->error);
}

static bool run_keyboard(struct call *call) {
    keyboard_set_held(switching_apply(call->command->switching, keyboard_is_held()));
    return true;
}

static bool run_quit(struct call *call) {
    call->session->is_quitting = true;
    call->session->quit_answer = call->queued->answer;
    call->is_deferred = true;
    return true;
}

static call_handler *const handlers[COMMAND_COUNT] = {
    [COMMAND_MODE] = run_mode,
    [COMMAND_PANEL] = run_panel,
    [COMMAND_EXPERIMENT] = run_experiment,
    [COMMAND_SORT] = run_sort,
    [COMMAND_CONSOLE] = run_console,
    [COMMAND_FILTER] = run_filter,
    [COMMAND_SPEED] = run_speed,
    [COMMAND_FREEZE] = run_freeze,
    [COMMAND_RESUME] = run_resume,
    [COMMAND_DRAW] = run_draw,
    [COMMAND_PASS] = run_pass,
    [COMMAND_WARNING] = run_warning,
    [COMMAND_RANK] = run_rank,
    [COMMAND_BUCKET] = run_bucket,
    [COMMAND_BUCKET_BY] = run_bucket_by,
    [COMMAND_INSPECTOR] = run_inspector,
    [COMMAND_SCROLL] = run_scroll,
    [COMMAND_ATTACHMENT] = run_attachment,
    [COMMAND_TEXTURE] = run_texture,
    [COMMAND_LEVEL] = run_level,
    [COMMAND_LAYER] = run_layer,
    [COMMAND_CHANNEL] = run_channel,
    [COMMAND_ZOOM] = run_zoom,
    [COMMAND_CURSOR] = run_cursor,
    [COMMAND_HIGHLIGHT] = run_highlight,
    [COMMAND_PIXEL] = run_pixel,
    [COMMAND_SHADER] = run_shader,
    [COMMAND_SCREENSHOT] = run_screenshot,
    [COMMAND_TARGET] = run_target,
    [COMMAND_PICTURE] = run_picture,
    [COMMAND_INSPECT] = run_inspect,
    [COMMAND_PROFILE] = run_profile,
    [COMMAND_WHAT_IF] = run_what_if,
    [COMMAND_DIAGNOSE] = run_diagnose,
    [COMMAND_MARK] = run_mark,
    [COMMAND_RECORD] = run_record,
    [COMMAND_SAVE_LAST] = run_save_last,
    [COMMAND_TRIGGER] = run_trigger,
    [COMMAND_STATUS] = run_status,
    [COMMAND_WATCH] = run_watch,
    [COMMAND_KEYBOARD] = run_keyboard,
    [COMMAND_QUIT] = run_quit,
};

static void run_one(struct session *session, const struct queued *queued) {
    const struct command *command = &queued->command;
    struct output_name name = {0};
    struct call call = {session, queued, command};
    if (command->path && command->id != COMMAND_SHADER) {
        name = output_name_resolve(command->path, session->is_first_renderer);
        call.path = name.path;
    }
    call.is_brief_freeze = command_needs(command) == NEEDS_RECORDED_FRAME &&
                           command->id != COMMAND_FREEZE && !session_is_frozen(session);
    if (queued_is_by_hand(queued)) {
        session->notice.until_ns = 0;
    }
    if (call.is_brief_freeze) {
        freeze_loop_begin(session);
    }
    bool has_succeeded = handlers[command->id](&call);
    if (call.is_brief_freeze) {
        freeze_loop_end(session);
    }
    output_name_release(&name);
    session->commands_run++;
    session->revision++;
    remote_publish_standing(session);
    if (!has_succeeded) {
        reply_failure(session, queued, call.error.text);
    } else if (!call.is_deferred) {
        reply_success(session, queued, call.path);
    }
}

static bool has_given_up_recording(const struct session *session) {
    uint64_t limit = session->options.frames;
    return session->refusals >= MAX_REFUSALS ||
           (session->refusals > 0 && limit && session->presented + 1 >= limit);
}

static void refuse(struct session *session, const struct queued *queued) {
    struct error why;
    error_format(&why, "the frame cannot be frozen, because %s", session->captured.refusal.text);
    reply_failure(session, queued, why.text);
    if (queued_is_by_hand(queued)) {
        log_message("%s", why.text);
    }
    queue_drop_dependents(session, queued->batch);
}

void commands_run(struct session *session) {
    bool has_refused = false;
    for (const struct queued *next; !session->is_quitting && (next = queue_peek(session));) {
        enum command_needs needs = command_needs(&next->command);
        bool lacks_recording = needs == NEEDS_RECORDED_FRAME && !session->captured.frame;
        /* Only a process that presents may take a file's name. */
        bool needs_frame = needs != NEEDS_NOTHING || (next->command.path && !session->pid);
        if ((needs_frame && !session->surface) ||
            (lacks_recording && !has_given_up_recording(session)) ||
            (next->command.id == COMMAND_DIAGNOSE && diagnosing_holds_queue(session))) {
            break;
        }
        struct queued queued = queue_pop(session);
        if (lacks_recording) {
            refuse(session, &queued);
            has_refused = true;
        } else {
            run_one(session, &queued);
        }
    }
    session->refusals = has_refused ? 0 : session->refusals;
}
