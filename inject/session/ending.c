#include "inject/session/ending.h"

#include "base/fork.h"
#include "base/guest.h"
#include "base/log.h"
#include "base/sandbox.h"
#include "base/symbol.h"
#include "inject/api/experiment_mask.h"
#include "inject/control/server.h"
#include "inject/launch/token.h"
#include "inject/process/quitting.h"
#include "inject/session/idle.h"
#include "inject/session/idle_thread.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/script.h"
#include "inject/session/parts/speed.h"
#include "profiler/device/monitor.h"
#include "profiler/hitch/watchdog.h"

#include <stdlib.h>

static atomic_bool lacks_output;
static atomic_bool has_finished;

/* A forked child has none of the threads, and its files are its parent's. */
static bool owns_outputs(void) {
    return process_is_renderer() && !fork_skipped_resets();
}

/* False if a writer has taken too long. */
static bool close_outputs(const char *cause) {
    recording_close_outputs(cause);
    return writer_end_all();
}

static void end_session(void) {
    diagnosing_abandon();
    experiment_mask_set_for_user(0);
    if (present_api()) {
        present_api()->stop();
    }
    idle_end();
    input_stop_all();
    speed_restore();
    session_retire_lock();
}

int ending_quit(void) {
    quitting_begin();
    /* An exit handler that waits for the clock must see it move. */
    speed_restore();
    quit_reply(close_outputs(NULL) ? NULL : "a recording could not be finished in time");
    server_end();
    end_session();
    return script_has_failed();
}

void ending_step_back(void) {
    if (owns_outputs()) {
        close_outputs("vhud stepped back when the app installed a seccomp filter");
        device_monitor_stop();
        watchdog_stop();
        symbols_stop();
        server_stop();
        idle_thread_stop();
    }
    if (owns_outputs() || (process_has_started() && process_role() == PROCESS_UNDECIDED)) {
        log_message(
            "the app installs a seccomp filter, which could forbid what vhud does, so vhud "
            "steps back after frame %llu",
            (unsigned long long)present_frame_count());
    }
    end_session();
}

void ending_before_exit(void) {
    freeze_end_before_exit();
    idle_end_before_exit();
}

/* Waits a while for the writers and the last answers. */
static void finish_files(void) {
    if (!writer_end_all()) {
        lacks_output = true;
    }
    server_end();
}

/* Says so if this launch has rendered nothing, and nothing of it still can. */
static void report_no_frame(void) {
    if (!launch_token_expire()) {
        return;
    }
    lacks_output = true;
    log_message(
        process_has_started()
            ? "no frame was seen, though the app made a GL context. If it never swaps, say what "
              "ends its frames: --frame-end finish, flush or clear"
            : "no frame was seen. Likely causes: the app uses Vulkan, is static or setuid, runs in "
              "a sandbox, loads GL with RTLD_DEEPBIND, or never swaps (see --frame-end)");
}

static bool has_unwritten_files(void) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        if (queued->origin == FROM_SCRIPT && command_writes_file(&queued->command)) {
            return true;
        }
    }
    return recording_awaits_range() || script_has_command(UINT64_MAX, command_writes_file);
}

/* Says what the user asked for and did not get. */
static void report_unfinished(void) {
    unsigned long long frames = present_frame_count();
    report_no_frame();
    if (!process_is_first_renderer() || !owns_outputs() || !frames) {
        return;
    }
    if (freeze_condition_report_end() || has_unwritten_files()) {
        lacks_output = true;
    }
    if (recording_awaits_range()) {
        log_message("the app ended after frame %llu, so nothing was recorded", frames);
    }
    const struct queued *waiting = queue_peek();
    uint64_t frame = waiting && waiting->command.id != COMMAND_QUIT ? waiting->frame : 0;
    frame = frame ? frame : script_next_frame();
    if (frame && (!quit_is_requested() || (lacks_output && script_last_frame()))) {
        log_message(
            "the app ended after frame %llu, so the commands from frame %llu on did not run",
            frames, (unsigned long long)frame);
        if (frame_capture_refusal()) {
            log_message("its last frame could not be frozen, because %s", frame_capture_refusal());
        }
    }
}

/* Under --frames, a run whose outputs are missing has failed. The cause has been said by now. */
static int settle_status(int status) {
    if ((status & 0xff) != 0 || !launch_token_needs_output() || fork_skipped_resets()) {
        return status;
    }
    bool has_failed = process_is_first_renderer()
                          ? lacks_output || recording_has_lost_output() || script_has_failed()
                          : lacks_output && !process_is_renderer();
    return has_failed ? EXIT_FAILURE : status;
}

int ending_exit_at_once(int status) {
    if (!has_finished) {
        writer_note_exit_status(status);
        report_unfinished();
    }
    finish_files();
    return settle_status(status);
}

static void note_status(int status, void *unused) {
    (void)unused;
    if (!sandbox_is_on()) {
        writer_note_exit_status(status);
    }
}

void ending_watch_status(void) {
    on_exit(note_status, NULL);
}

static void finish_at_exit(void *unused) {
    (void)unused;
    report_unfinished();
    if (owns_outputs() && session_try_lock()) {
        recording_flush();
        session_unlock();
    }
    finish_files();
    has_finished = true;
}

/* Another thread may be presenting, or frozen; what the writers have by then is still kept. */
__attribute__((destructor)) static void end(void) {
    if (!sandbox_is_on()) {
        guest_run(finish_at_exit, NULL);
    }
}

/* In glibc, a second exit() goes on with the handlers that are left, and flushes the streams. */
static void exit_with_settled_status(int status, void *unused) {
    (void)unused;
    int settled = sandbox_is_on() ? status : settle_status(status);
    if (settled != status) {
        SYMBOL_ONCE(symbol_next, exit)(settled);
    }
}

/* A handler that is this old runs after the app's, and after every destructor. */
__attribute__((constructor)) static void watch_end(void) {
    on_exit(exit_with_settled_status, NULL);
}
