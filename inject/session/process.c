#include "inject/session/process.h"

#include "inject/launch/ticket.h"
#include "inject/session/journaling.h"
#include "inject/session/output_name.h"

#include <unistd.h>

void process_become_renderer(struct session *session) {
    /* A forked child has its parent's log open, and is not the first either. */
    frame_log_close(&session->log);
    if (session->pid) {
        journal_disown(&session->journaling.journal);
        session->journaling.has_begun_range = false;
    }
    session->is_first_renderer = !session->pid && ticket_take();
    session->pid = getpid();
    if (session->options.log_path) {
        struct output_name name =
            output_name_resolve(session->options.log_path, session->is_first_renderer);
        frame_log_open(&session->log, name.path);
    }
    journaling_follow_range(session);
}
