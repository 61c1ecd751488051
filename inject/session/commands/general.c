/* The commands that set the HUD up, alter the app, or ask how it is doing. */
#include "base/log.h"
#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/clock/app_clock.h"
#include "inject/control/status.h"
#include "inject/input/keyboard.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/cancelling.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/speed.h"

#include <string.h>

bool handle_mode(struct command_run *run) {
    struct view *view = hud_state_view();
    enum mode mode = run->command->choice;
    if (run->command->switching == SWITCH_TOGGLE && view->mode == mode) {
        mode = mode == MODE_HIDDEN ? view->last_shown : MODE_DASHBOARD;
    }
    view_set_mode(view, mode);
    return true;
}

bool handle_panel(struct command_run *run) {
    struct view *view = hud_state_view();
    view->panels = command_switch_bit(run->command, view->panels);
    pages_reopen_panel(view, run->command->choice);
    return true;
}

bool handle_sort(struct command_run *run) {
    struct view *view = hud_state_view();
    view->call_order = command_cycle(run->command, view->call_order, CALL_ORDER_COUNT);
    return true;
}

bool handle_experiment(struct command_run *run) {
    unsigned mask = command_switch_bit(run->command, experiment_mask_of_user());
    if (mask & ~present_api()->experiments) {
        return FAIL(&run->error, "the experiment %s does not work with %s",
                    experiments[run->command->choice].name, present_api()->name);
    }
    experiment_mask_set_for_user(mask);
    return true;
}

bool handle_speed(struct command_run *run) {
    static const double speeds[] = {1, 0.5, 0.25, 0.1, 0};
    double speed = run->command->speed;
    if (run->command->movement != MOVE_TO) {
        int now = 0;
        while (speeds[now] > app_clock_speed()) {
            now++;
        }
        speed = speeds[command_cycle(run->command, now, COUNT_OF(speeds))];
    }
    double before = app_clock_speed();
    if (!speed_set(speed, &run->error)) {
        return false;
    }
    lease_note_speed(run->queued->viewer, before, speed);
    return true;
}

bool handle_keyboard(struct command_run *run) {
    keyboard_set_held(switching_apply(run->command->switching, keyboard_is_held()));
    return true;
}

/* A key that arms a condition also cancels it. A frozen app must run to meet one. */
static bool handle_freeze_when(struct command_run *run) {
    const char *armed = freeze_condition_text();
    if (run->command->switching == SWITCH_OFF) {
        freeze_condition_cancel();
        return true;
    }
    if (run_is_from_hud(run) && armed && strcmp(armed, run->command->text) == 0) {
        queue_drop_dependents(run->queued->batch);
        freeze_condition_cancel();
        return true;
    }
    freeze_resume();
    return freeze_condition_arm(run->queued, &run->error);
}

bool handle_freeze(struct command_run *run) {
    if (command_is_freeze_when(run->command)) {
        return handle_freeze_when(run);
    }
    lease_note_freeze(run->queued->viewer);
    if (!freeze_is_on()) {
        freeze_begin_in_debugger();
    } else if (run->command->switching == SWITCH_TOGGLE) {
        freeze_resume();
    }
    return true;
}

bool handle_resume(struct command_run *run) {
    if (!freeze_is_on()) {
        cancelling_give_up_freezes(run->queued->batch);
    }
    freeze_resume();
    return true;
}

bool handle_cancel(struct command_run *run) {
    cancelling_give_up(run->queued->batch);
    return true;
}

static bool has_client(const struct command_run *run) {
    return run->queued->answer && run->queued->answer->request->has_client;
}

bool handle_status(struct command_run *run) {
    remote_publish_status();
    if (has_client(run)) {
        status_write(&run->queued->answer->details);
    } else if (!run_is_from_hud(run)) {
        struct json json = JSON_ON_ONE_LINE;
        text_append(&json.text, "vhud: ");
        json_begin_object(&json, NULL);
        status_write(&json);
        json_end_object(&json);
        text_append(&json.text, "\n");
        log_write(json.text.data, json.text.length);
        text_finish(&json.text);
    }
    return true;
}

/* The control thread does the watching, once this has been answered. */
bool handle_watch(struct command_run *run) {
    return has_client(run) || FAIL(&run->error, "it is for vhud ctl; --log writes a row a frame");
}

bool handle_quit(struct command_run *run) {
    quit_request(run->queued->answer);
    run->is_deferred = true;
    return true;
}
