#include "inject/session/editing.h"

#include "gl/edits.h"
#include "inject/session/call.h"
#include "inject/session/screen.h"

/* A compile error stays on screen until it is mended. A pixel's history no longer holds. */
static void note_load(struct session *session, bool is_loaded, const struct error *words) {
    session->shader_problem = is_loaded ? (struct error){""} : *words;
    if (is_loaded && session_is_frozen(session)) {
        debugger_note_shader_edit(session->frozen);
    }
    session->revision++;
}

bool run_shader(struct call *call) {
    struct session *session = call->session;
    enum shader_action action = call->command->choice;
    if (action == SHADER_RESET) {
        gl_edits_reset();
        note_load(session, true, NULL);
        return true;
    }
    struct shader_job job = {&session->watched_shaders, session->captured.frame,
                             debugger_selected(session->frozen), call->command->path};
    bool is_done = action == SHADER_SAVE ? shader_files_save(&job) : shader_files_load(&job);
    if (action == SHADER_LOAD) {
        note_load(session, is_done, &job.message);
    }
    if (is_done && queued_is_by_hand(call->queued)) {
        screen_notify(session, false, "%s", job.message.text);
    } else if (is_done && call->queued->answer) {
        json_string(&call->queued->answer->details, "text", job.message.text);
    }
    call->error = job.message;
    return is_done;
}

void editing_follow_files(struct session *session) {
    for (const struct watched_shaders *changed;
         (changed = shader_files_find_changed(&session->watched_shaders));) {
        struct shader_job job = {&session->watched_shaders, session->captured.frame};
        bool is_loaded = shader_files_reload(&job, changed);
        session->notice.until_ns = 0;
        note_load(session, is_loaded, &job.message);
        if (is_loaded) {
            screen_notify(session, false, "%s", job.message.text);
        }
    }
}
