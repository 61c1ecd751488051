/* The commands that write a frame's pixels, state and shaders to files. */
#include "inject/api/experiment_mask.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/naming.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/screen.h"
#include "inject/session/parts/shader_edits.h"

static bool save_picture(struct command_run *run, __typeof__(screen_read) *read) {
    struct image image = {0};
    bool is_saved = read(present_surface(), &image, &run->error) &&
                    image_save_png(&image, run->path, &run->error);
    image_finish(&image);
    return is_saved;
}

/* A person at the HUD gets what is on show. */
bool handle_screenshot(struct command_run *run) {
    bool shows_names = freeze_is_on() && mode_is_for_frozen_frames(hud_state_view()->mode);
    if (shows_names && !run_is_from_hud(run) && !naming_wait_for_file()) {
        return run_report_cancelled(run);
    }
    return save_picture(run, screen_read);
}

bool handle_target(struct command_run *run) {
    return save_picture(run, screen_read_target);
}

bool handle_inspect(struct command_run *run) {
    if (!naming_wait_and_explain(run->queued)) {
        return run_report_cancelled(run);
    }
    return debugger_save_inspection(freeze_debugger(), experiment_mask_effective(), run->path,
                                    &run->error);
}

bool handle_shader(struct command_run *run) {
    enum shader_action action = run->command->choice;
    if (action == SHADER_RESET) {
        shader_edits_reset();
        return true;
    }
    if (action == SHADER_SET) {
        return run_check_frozen(run) && shader_edits_set(run->command->text, &run->error);
    }
    struct error *message = &run->error;
    bool is_done = action == SHADER_SAVE ? shader_edits_save(run->command->path, message)
                                         : shader_edits_load(run->command->path, message);
    if (is_done && run_is_from_hud(run)) {
        hud_state_notify(NOTICE_INFO, "%s", message->text);
    } else if (is_done && run->queued->answer) {
        json_string(&run->queued->answer->details, "text", message->text);
    }
    return is_done;
}
