#include "inject/session/process.h"

#include "base/log.h"
#include "inject/clock/app_clock.h"
#include "inject/launch/output_name.h"
#include "inject/launch/token.h"
#include "inject/process/quitting.h"
#include "inject/session/diagnosing.h"
#include "inject/session/queue.h"
#include "inject/session/recording.h"

#include "base/fork.h"
#include <pthread.h>
#include <unistd.h>

static struct session *renderer;

static void drop_script(struct session *session) {
    session->options.frames = 0;
    session->options.experiments = 0;
    session->next_scheduled = session->options.script.count;
}

/* Only stores, since another thread may have been changing the session at the fork. */
static void leave_parent(void) {
    drop_script(renderer);
    capture_live_experiments = 0;
    renderer->is_first_renderer = false;
    renderer->is_quitting = false;
    renderer->script_has_failed = false;
    renderer->queue.count = 0;
    renderer->queue_head = 0;
    renderer->recording.recorder.live = NULL;
}

void process_start(struct session *session) {
    if (!launch_token_is_available(&session->options)) {
        drop_script(session);
    }
}

/* A process that might have been the first has begun on the script, and a fork inherits it. */
static void undo_script(struct session *session) {
    const struct settings *settings = &session->options.settings;
    queue_drop_scheduled(session);
    diagnosing_abandon(session);
    capture_live_experiments = 0;
    session->view = view_default(settings->mode, settings->panels);
    session->recording.trigger = settings->trigger;
    session->revision++;
    if (app_clock_speed() != 1) {
        app_clock_set_speed(1, session->last_frame_ms);
    }
}

static bool open_log(void *log, const char *path, struct error *error) {
    return frame_log_open(log, path, error);
}

void process_become_renderer(struct session *session) {
    const struct options *options = &session->options;
    bool has_begun_script = session->pid || session->has_run_script || options->experiments;
    /* A forked child has its parent's log open. */
    frame_log_close(&session->log);
    if (session->pid) {
        recorder_disown(&session->recording.recorder);
        session->recording.has_begun_range = false;
    } else {
        renderer = session;
        fork_add_reset(leave_parent);
    }
    session->is_first_renderer = launch_token_take(options);
    session->pid = getpid();
    quitting_note_signal_mask();
    if (!session->is_first_renderer) {
        drop_script(session);
    }
    if (!session->is_first_renderer && has_begun_script) {
        undo_script(session);
    }
    struct error error;
    if (options->log_path &&
        !output_name_open_run(options->log_path, OUTPUT_LOG, session->is_first_renderer,
                              (struct output_opener){open_log, &session->log}, &error)) {
        log_message("there will be no log: %s", error.text);
    }
    recording_follow_range(session);
}
