#include "inject/session/ending.h"

#include "base/thread.h"
#include "inject/control/server.h"
#include "inject/launch/ticket.h"
#include "inject/session/journaling.h"
#include "inject/session/queue.h"
#include "inject/session/reply.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t quit_status;

static void end_at_once(int signal_number) {
    static const char message[] = "vhud: quit: the app's exit handlers did not finish\n";
    (void)signal_number;
    ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    _exit(quit_status);
}

void ending_exit(int status) {
    /* The app did not plan to exit here, so its handlers may crash, or wait for this very thread.
     */
    static const int troubles[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGALRM};
    const unsigned patience_s = 5;
    sigset_t unblocked;
    sigemptyset(&unblocked);
    quit_status = status;
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        sigaction(troubles[i], &(struct sigaction){.sa_handler = end_at_once}, NULL);
        sigaddset(&unblocked, troubles[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &unblocked, NULL);
    alarm(patience_s);
    fflush(NULL);
    exit(status);
}

void ending_finish_files(void) {
    writer_end_all();
    server_end();
}

void ending_close_outputs(struct session *session) {
    frame_log_close(&session->log);
    journaling_end(session);
    writer_end_all();
}

int ending_prepare(struct session *session) {
    frame_log_close(&session->log);
    journaling_end(session);
    const char *failure = writer_end_all() ? NULL : "a recording could not be finished in time";
    reply_catch_up(session);
    if (session->quit_answer) {
        answer_give(session->quit_answer, failure);
    } else if (failure) {
        log_message("quit: %s", failure);
    }
    server_end();
    return session->script_has_failed;
}

static void *exit_with(void *status) {
    ending_exit((int)(intptr_t)status);
}

void ending_exit_from_new_thread(int status) {
    if (!thread_start_detached("quit", exit_with, (void *)(intptr_t)status)) {
        ending_exit(status);
    }
}

void ending_report_no_frame(void) {
    if (ticket_expire()) {
        log_message(
            "no frame was seen. Likely causes: the app uses Vulkan, is static or setuid, runs in "
            "a sandbox, loads GL with RTLD_DEEPBIND, or never swaps (see --frame-end)");
    }
}

void ending_report(const struct session *session) {
    if (session->revision && !session->presented && ticket_expire()) {
        log_message(
            "no frame was seen, though the app made a GL context. If it never swaps, say what "
            "ends its frames: --frame-end finish, flush or clear");
    }
    ending_report_no_frame();
    if (session->pid != getpid() || !session->presented || session->is_quitting) {
        return;
    }
    if (session->options.record_path && !session->journaling.has_begun_range) {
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
