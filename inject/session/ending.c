#include "inject/session/ending.h"

#include "base/log.h"
#include "inject/clock/app_clock.h"
#include "inject/control/server.h"
#include "inject/launch/token.h"
#include "inject/process/quitting.h"
#include "inject/session/queue.h"
#include "inject/session/recording.h"
#include "inject/session/reply.h"

#include <unistd.h>

void ending_finish_files(void) {
    writer_end_all();
    server_end();
}

bool ending_close_outputs(struct session *session) {
    frame_log_close(&session->log);
    recording_end(session);
    return writer_end_all();
}

int ending_prepare(struct session *session) {
    quitting_begin();
    /* An exit handler that waits for the clock must see it move. */
    if (app_clock_speed() != 1) {
        app_clock_set_speed(1, session->last_frame_ms);
    }
    const char *failure =
        ending_close_outputs(session) ? NULL : "a recording could not be finished in time";
    reply_catch_up(session);
    if (session->quit_answer) {
        answer_give(session->quit_answer, failure);
    } else if (failure) {
        log_message("quit: %s", failure);
    }
    server_end();
    return session->script_has_failed;
}

void ending_report_no_frame(void) {
    if (launch_token_expire()) {
        log_message(
            "no frame was seen. Likely causes: the app uses Vulkan, is static or setuid, runs in "
            "a sandbox, loads GL with RTLD_DEEPBIND, or never swaps (see --frame-end)");
    }
}

void ending_report(const struct session *session) {
    if (session->revision && !session->presented && launch_token_expire()) {
        log_message(
            "no frame was seen, though the app made a GL context. If it never swaps, say what "
            "ends its frames: --frame-end finish, flush or clear");
    }
    ending_report_no_frame();
    if (session->pid != getpid() || !session->is_first_renderer || !session->presented ||
        session->is_quitting) {
        return;
    }
    if (session->options.record_path && !session->recording.has_begun_range) {
        log_message("the app ended after frame %llu, so nothing was recorded",
                    (unsigned long long)session->presented);
    }
    const struct queued *waiting = queue_peek(session);
    uint64_t frame = waiting && waiting->command.id != COMMAND_QUIT ? waiting->frame : 0;
    if (!frame && session->next_scheduled < session->options.script.count) {
        frame = session->options.script.items[session->next_scheduled].frame;
    }
    if (frame) {
        log_message(
            "the app ended after frame %llu, so the commands from frame %llu on did not run",
            (unsigned long long)session->presented, (unsigned long long)frame);
    }
}
