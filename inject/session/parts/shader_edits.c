#include "inject/session/parts/shader_edits.h"

#include "frame_debugger/description.h"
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

static bool read_selected(struct draw_shaders *shaders, struct error *error) {
    struct captured_frame *frame = frame_capture_frame();
    *shaders = (struct draw_shaders){debugger_selected(freeze_debugger())};
    return shaders->draw_number ? frame->ops->read_shaders(frame, shaders, error)
                                : FAIL(error, "the frame has no draws");
}

bool shader_edits_describe(struct json *json, struct error *error) {
    struct draw_shaders shaders;
    bool is_read = read_selected(&shaders, error);
    if (is_read) {
        description_write_shaders(json, &shaders);
    }
    draw_shaders_finish(&shaders);
    return is_read;
}

bool shader_edits_set(const char *words, struct error *error) {
    struct captured_frame *frame = frame_capture_frame();
    struct draw_shaders shaders;
    bool is_read = read_selected(&shaders, error);
    struct shader_sources *sources = draw_shaders_in_use(&shaders);
    bool is_set = is_read && shader_sources_decode(sources, words, error) &&
                  frame->ops->edit_shaders(frame, shaders.draw_number, sources, error);
    draw_shaders_finish(&shaders);
    note_load(is_set ? NULL : error->text);
    return is_set;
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
