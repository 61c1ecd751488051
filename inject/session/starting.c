#include "inject/session/starting.h"

#include "base/fork.h"
#include "base/run_clock.h"
#include "hud/bindings.h"
#include "inject/api/experiment_mask.h"
#include "inject/control/server.h"
#include "inject/process/quitting.h"
#include "inject/session/ending.h"
#include "inject/session/idle.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/script.h"
#include "inject/session/parts/speed.h"

void starting_begin(const struct api_ops *api) {
    present_set_api(api);
    process_start();
    bindings_apply(&process_settings()->keys);
    hud_state_reset_view();
    run_clock_start();
    recording_init(api);
    script_start();
    ending_watch_status();
}

/* Only stores, since another thread may have been changing the session at the fork. */
static void reset_in_child(void) {
    script_abandon();
    queue_forget_all();
    freeze_condition_forget();
    quit_forget();
    recording_forget_file();
    experiment_mask_set_for_user(0);
    experiment_mask_end_override();
}

/* A process that might have been the first has begun on the script, and a fork inherits it. */
static void undo_script(void) {
    queue_drop_script();
    freeze_condition_forget();
    diagnosing_abandon();
    experiment_mask_set_for_user(0);
    hud_state_reset_view();
    recording_reset_trigger();
    speed_restore();
}

void starting_note_frame(void) {
    if (process_is_renderer()) {
        return;
    }
    bool is_forked = process_role() == PROCESS_FORKED;
    fork_add_reset(reset_in_child);
    process_choose_role();
    quitting_note_signal_mask();
    if (!process_is_first_renderer()) {
        script_abandon();
        if (is_forked || script_has_begun()) {
            undo_script();
        }
    }
    recording_open_outputs(is_forked);
    if (process_settings()->control) {
        server_start(idle_serve_requests);
    }
}
