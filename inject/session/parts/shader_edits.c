#include "inject/session/parts/shader_edits.h"

#include "frame_debugger/shader_files.h"
#include "inject/api/api.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/present.h"

#include <assert.h>

static shader_watch_list watched;

/* A compile error stays on screen until it is mended. A pixel's history no longer holds. */
static void note_load(const char *failure) {
    hud_state_set_problem(failure);
    if (!failure && freeze_is_on()) {
        debugger_note_shader_edit(freeze_debugger());
    }
}

static bool run_job(bool (*work)(struct shader_job *job), const char *directory,
                    struct error *message) {
    assert(freeze_is_on());
    struct shader_job job = {&watched, frame_capture_frame(), debugger_selected(freeze_debugger()),
                             directory};
    bool is_done = work(&job);
    *message = job.message;
    return is_done;
}

bool shader_edits_save(const char *directory, struct error *message) {
    return run_job(shader_files_save, directory, message);
}

bool shader_edits_load(const char *directory, struct error *message) {
    bool is_loaded = run_job(shader_files_load, directory, message);
    note_load(is_loaded ? NULL : message->text);
    return is_loaded;
}

void shader_edits_reset(void) {
    present_api()->reset_shader_edits();
    note_load(NULL);
}

void shader_edits_follow_files(void) {
    assert(freeze_is_on());
    for (const struct watched_shaders *changed; (changed = shader_files_find_changed(&watched));) {
        struct shader_job job = {&watched, frame_capture_frame()};
        bool is_loaded = shader_files_reload(&job, changed);
        note_load(is_loaded ? NULL : job.message.text);
        if (is_loaded) {
            hud_state_notify(NOTICE_INFO, "%s", job.message.text);
        } else {
            hud_state_dismiss_notice();
        }
    }
}
