#include "inject/session/commands/commands.h"

#include "base/log.h"
#include "inject/launch/output_name.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/cancelling.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/freeze_loop.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/meter.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/reply.h"
#include "inject/session/parts/screen.h"
#include "inject/session/parts/waiting.h"

#include <assert.h>

static command_handler *const handlers[COMMAND_COUNT] = {
    [COMMAND_MODE] = handle_mode,
    [COMMAND_PANEL] = handle_panel,
    [COMMAND_PAGE] = handle_page,
    [COMMAND_EXPERIMENT] = handle_experiment,
    [COMMAND_SORT] = handle_sort,
    [COMMAND_CONSOLE] = handle_console,
    [COMMAND_FILTER] = handle_filter,
    [COMMAND_SPEED] = handle_speed,
    [COMMAND_FREEZE] = handle_freeze,
    [COMMAND_RESUME] = handle_resume,
    [COMMAND_CANCEL] = handle_cancel,
    [COMMAND_DRAW] = handle_draw,
    [COMMAND_PASS] = handle_pass,
    [COMMAND_WARNING] = handle_warning,
    [COMMAND_RANK] = handle_rank,
    [COMMAND_BUCKET] = handle_bucket,
    [COMMAND_BUCKET_BY] = handle_bucket_by,
    [COMMAND_INSPECTOR] = handle_inspector,
    [COMMAND_SCROLL] = handle_scroll,
    [COMMAND_VIEW] = handle_view,
    [COMMAND_ATTACHMENT] = handle_attachment,
    [COMMAND_TEXTURE] = handle_texture,
    [COMMAND_LEVEL] = handle_level,
    [COMMAND_LAYER] = handle_layer,
    [COMMAND_CHANNEL] = handle_channel,
    [COMMAND_ZOOM] = handle_zoom,
    [COMMAND_CURSOR] = handle_cursor,
    [COMMAND_HIGHLIGHT] = handle_highlight,
    [COMMAND_PIXEL] = handle_pixel,
    [COMMAND_SHADER] = handle_shader,
    [COMMAND_SCREENSHOT] = handle_screenshot,
    [COMMAND_TARGET] = handle_target,
    [COMMAND_PICTURE] = handle_picture,
    [COMMAND_INSPECT] = handle_inspect,
    [COMMAND_DESCRIBE] = handle_describe,
    [COMMAND_SNAPSHOT] = handle_snapshot,
    [COMMAND_PROFILE] = handle_profile,
    [COMMAND_WHAT_IF] = handle_what_if,
    [COMMAND_DIAGNOSE] = handle_diagnose,
    [COMMAND_MARK] = handle_mark,
    [COMMAND_RECORD] = handle_record,
    [COMMAND_SAVE_LAST] = handle_save_last,
    [COMMAND_TRIGGER] = handle_trigger,
    [COMMAND_STATUS] = handle_status,
    [COMMAND_WATCH] = handle_watch,
    [COMMAND_KEYBOARD] = handle_keyboard,
    [COMMAND_QUIT] = handle_quit,
};

static void run_one(const struct queued *queued) {
    const struct command *command = &queued->command;
    struct output_name name = {0};
    struct command_run run = {queued, command};
    if (command->path && command->id != COMMAND_SHADER) {
        name = output_name_resolve(command->path, process_is_first_renderer());
        run.path = name.path;
    }
    run.is_brief_freeze = command_needs(command) == NEEDS_CAPTURED_FRAME &&
                          command->id != COMMAND_FREEZE && !freeze_is_on();
    if (queued->origin == FROM_HUD) {
        hud_state_dismiss_notice();
    }
    if (run.is_brief_freeze) {
        lease_note_freeze(0);
        freeze_begin();
    }
    cancelling_note_running(queued);
    bool has_succeeded = handlers[command->id](&run);
    cancelling_note_running(NULL);
    if (run.is_brief_freeze) {
        freeze_end();
    }
    output_name_release(&name);
    log_debug(LOG_VHUD, "frame %llu: %s: %s", (unsigned long long)present_frame_number(),
              command_types[command->id].name, has_succeeded ? "done" : run.error.text);
    meter_poll_soon();
    hud_state_invalidate();
    remote_publish_status();
    if (!has_succeeded) {
        reply_failure(queued, run.error.text);
    } else if (!run.is_deferred) {
        if (run.is_brief_freeze) {
            reply_add_caveats(queued, &frame_capture_frame()->summary);
        }
        reply_success(queued, run.path);
    }
}

static void refuse(const struct queued *queued) {
    struct error why;
    error_format(&why, "the frame cannot be frozen, because %s", frame_capture_failure());
    reply_failure(queued, why.text);
    if (queued->origin == FROM_HUD) {
        log_message("%s", why.text);
    }
    queue_drop_dependents(queued->batch);
}

static bool lacks_capture(const struct command *command) {
    return command_needs(command) == NEEDS_CAPTURED_FRAME && !frame_capture_frame();
}

static bool must_wait(const struct command *command) {
    /* Only a process that presents may take a file's name. */
    bool needs_frame = command_needs(command) != NEEDS_NOTHING ||
                       (command->path && process_role() == PROCESS_UNDECIDED);
    return (needs_frame && !present_surface()) ||
           (lacks_capture(command) && !frame_capture_failure());
}

/* A diagnosis takes many frames, and its handler only reports it. */
static bool awaits_diagnosis(struct queued queued) {
    if (queued.command.id != COMMAND_DIAGNOSE || freeze_condition_text()) {
        return false;
    }
    if (diagnosing_state() == DIAGNOSIS_NONE && !freeze_is_on()) {
        diagnosing_start(present_surface());
    } else if (diagnosing_needs_capture()) {
        cancelling_note_running(&queued);
        diagnosing_replay();
        cancelling_note_running(NULL);
    }
    return diagnosing_is_on();
}

static bool take_next(struct queued *queued) {
    lease_end_expired();
    cancelling_drop_abandoned();
    size_t index = 0;
    const struct queued *next = queue_peek();
    if (!next || quit_is_requested() ||
        (!cancelling_find_command(&index) &&
         (must_wait(&next->command) || awaits_diagnosis(*next)))) {
        return false;
    }
    *queued = queue_take(index);
    return true;
}

void commands_run(void) {
    assert(session_is_locked());
    bool has_refused = false;
    for (struct queued queued; take_next(&queued);) {
        if (lacks_capture(&queued.command)) {
            refuse(&queued);
            has_refused = true;
        } else if (queued.command.id == COMMAND_DIAGNOSE && freeze_condition_text()) {
            reply_failure(
                &queued,
                "it would measure the captures of 'freeze when'; use 'freeze when off' first");
        } else {
            run_one(&queued);
        }
    }
    if (has_refused) {
        frame_capture_forget_failure();
    }
}

/* Keys may be pressed ahead of the freeze that they are meant for. */
static bool is_typed_ahead(const struct queued *queued) {
    enum command_id id = queued->command.id;
    bool is_for_console = id == COMMAND_SCROLL && hud_state_view()->mode == MODE_CONSOLE;
    return queued->origin == FROM_HUD && id >= COMMAND_DRAW && id <= COMMAND_HIGHLIGHT &&
           !is_for_console && queue_needs_capture();
}

static bool may_run_idle(const struct queued *queued, bool may_quit) {
    const struct command *command = &queued->command;
    if (command->id == COMMAND_QUIT) {
        return may_quit && queued->origin != FROM_SCRIPT;
    }
    if (command->id == COMMAND_DIAGNOSE) {
        return queued == queue_peek() && diagnosing_state() > DIAGNOSIS_RUNNING;
    }
    /* The script and the app mean the frame that is under way. */
    bool takes_last_frame =
        queued->origin == FROM_HUD || (queued->answer && queued->answer->request->has_client);
    if (command->id == COMMAND_SCREENSHOT || command->id == COMMAND_TARGET) {
        return takes_last_frame && screen_has_last_frame();
    }
    if (command->id == COMMAND_CONSOLE && takes_last_frame) {
        return true;
    }
    return command_needs(command) == NEEDS_NOTHING && !must_wait(command) &&
           !is_typed_ahead(queued) && !(command_is_freeze_when(command) && diagnosing_is_on());
}

/* The script's commands keep their order, and so do the app's own, and those of one line. */
static bool find_passing(bool may_quit, size_t *index) {
    bool script_waits = false;
    bool app_waits = false;
    uint64_t waiting_batch = 0;
    const struct queued *queued;
    for (*index = 0; (queued = queue_at(*index)); ++*index) {
        bool is_script = queued->origin == FROM_SCRIPT;
        bool is_app = queued->answer && !queued->answer->request->has_client;
        bool is_behind =
            queued->batch == waiting_batch || (is_script && script_waits) || (is_app && app_waits);
        if (!is_behind && may_run_idle(queued, may_quit)) {
            return true;
        }
        script_waits |= is_script;
        app_waits |= is_app;
        waiting_batch = queued->batch;
    }
    return false;
}

void commands_run_idle(bool may_quit) {
    commands_run();
    for (size_t index; !quit_is_requested() && find_passing(may_quit, &index);) {
        struct queued queued = queue_take(index);
        run_one(&queued);
        commands_run();
    }
}

void commands_run_until_resumed(void) {
    waiting_end();
    commands_run();
    while (freeze_is_on()) {
        if (quit_is_requested() || freeze_is_interrupted()) {
            freeze_resume();
        } else {
            freeze_loop_wait();
        }
        commands_run();
    }
}
