#include "inject/session/ending.h"

#include "base/fork.h"
#include "base/guest.h"
#include "base/log.h"
#include "base/sandbox.h"
#include "inject/api/experiment_mask.h"
#include "inject/control/server.h"
#include "inject/launch/token.h"
#include "inject/process/quitting.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/script.h"
#include "inject/session/parts/speed.h"
#include "profiler/device/monitor.h"

/* A forked child has none of the threads, and its files are its parent's. */
static bool owns_outputs(void) {
    return process_is_renderer() && !fork_skipped_resets();
}

/* False if a writer has taken too long. */
static bool close_outputs(void) {
    recording_close_outputs();
    return writer_end_all();
}

static void end_session(void) {
    diagnosing_abandon();
    experiment_mask_set_for_user(0);
    if (present_api()) {
        present_api()->stop();
    }
    input_stop_all();
    speed_restore();
    session_retire_lock();
}

int ending_quit(void) {
    quitting_begin();
    /* An exit handler that waits for the clock must see it move. */
    speed_restore();
    quit_reply(close_outputs() ? NULL : "a recording could not be finished in time");
    server_end();
    end_session();
    return script_has_failed();
}

void ending_step_back(void) {
    if (owns_outputs()) {
        close_outputs();
        device_monitor_stop();
        server_stop();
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
}

void ending_finish_files(void) {
    writer_end_all();
    server_end();
}

void ending_report_no_frame(void) {
    if (launch_token_expire()) {
        log_message(
            "no frame was seen. Likely causes: the app uses Vulkan, is static or setuid, runs in "
            "a sandbox, loads GL with RTLD_DEEPBIND, or never swaps (see --frame-end)");
    }
}

/* Says what the user asked for and did not get. */
static void report_unfinished(void) {
    unsigned long long frames = present_frame_count();
    if (process_has_started() && !frames && launch_token_expire()) {
        log_message(
            "no frame was seen, though the app made a GL context. If it never swaps, say what "
            "ends its frames: --frame-end finish, flush or clear");
    }
    ending_report_no_frame();
    if (!process_is_first_renderer() || !owns_outputs() || !frames || quit_is_requested()) {
        return;
    }
    if (recording_awaits_range()) {
        log_message("the app ended after frame %llu, so nothing was recorded", frames);
    }
    const struct queued *waiting = queue_peek();
    uint64_t frame = waiting && waiting->command.id != COMMAND_QUIT ? waiting->frame : 0;
    frame = frame ? frame : script_next_frame();
    if (frame) {
        log_message(
            "the app ended after frame %llu, so the commands from frame %llu on did not run",
            frames, (unsigned long long)frame);
    }
}

static void finish_at_exit(void *unused) {
    (void)unused;
    report_unfinished();
    if (owns_outputs() && session_try_lock()) {
        recording_flush();
        session_unlock();
    }
    ending_finish_files();
}

/* Another thread may be presenting, or frozen; what the writers have by then is still kept. */
__attribute__((destructor)) static void end(void) {
    if (!sandbox_is_on()) {
        guest_run(finish_at_exit, NULL);
    }
}
