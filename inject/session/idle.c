#include "inject/session/idle.h"

#include "base/real_time.h"
#include "inject/input/backend.h"
#include "inject/process/quitting.h"
#include "inject/session/commands/commands.h"
#include "inject/session/ending.h"
#include "inject/session/parts/cancelling.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/waiting.h"
#include "profiler/tally.h"

enum {
    QUIET_AFTER_NS = 50 * NS_PER_MS, /* for an app that has made no call since its frame */
    IDLE_AFTER_NS = 250 * NS_PER_MS,
    QUIT_AFTER_S = 2,
};

static int64_t last_frame_ns;
static uint64_t calls_at_last_frame;
static int64_t asked_for_frame_ns;

void idle_note_frame(void) {
    last_frame_ns = real_time_ns();
    calls_at_last_frame = tally_total(TALLY_CALLS);
    waiting_end();
}

/* Says whether it is time to quit. */
static bool serve(void) {
    lease_end_expired();
    cancelling_drop_abandoned();
    int64_t now_ns = real_time_ns();
    int64_t idle_ns = now_ns - last_frame_ns;
    bool is_quiet = tally_total(TALLY_CALLS) == calls_at_last_frame;
    if (idle_ns < (is_quiet ? QUIET_AFTER_NS : IDLE_AFTER_NS) || quit_is_requested()) {
        return false;
    }
    remote_queue_commands();
    commands_run_idle(idle_ns > QUIT_AFTER_S * NS_PER_SECOND);
    if (quit_is_requested()) {
        return true;
    }
    frame_capture_plan_again();
    if (idle_ns >= IDLE_AFTER_NS) {
        waiting_update();
    }
    remote_publish_status();
    if (queue_peek() && now_ns - asked_for_frame_ns > IDLE_AFTER_NS) {
        asked_for_frame_ns = now_ns;
        input_request_x11_frames();
    }
    return false;
}

void idle_serve_requests(void) {
    if (!session_try_lock()) {
        return;
    }
    bool must_exit = serve();
    int status = must_exit ? ending_quit() : 0;
    session_unlock();
    if (must_exit) {
        quitting_exit_from_new_thread(status);
    }
}
