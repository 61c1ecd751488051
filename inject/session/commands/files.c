/* The commands that write a frame's pixels, state and shaders to files. */
#include "inject/api/experiment_mask.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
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

bool handle_screenshot(struct command_run *run) {
    return save_picture(run, screen_read);
}

bool handle_target(struct command_run *run) {
    return save_picture(run, screen_read_target);
}

bool handle_inspect(struct command_run *run) {
    const int timeout_ms = 60000;
    debugger_update_names(freeze_debugger());
    symbols_wait(timeout_ms);
    debugger_update_names(freeze_debugger());
    return debugger_save_inspection(freeze_debugger(), experiment_mask_effective(), run->path,
                                    &run->error);
}

bool handle_shader(struct command_run *run) {
    enum shader_action action = run->command->choice;
    if (action == SHADER_RESET) {
        shader_edits_reset();
        return true;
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
