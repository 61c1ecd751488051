#include "inject/session/idle.h"

#include "base/fork.h"
#include "base/guest.h"
#include "base/real_time.h"
#include "inject/input/keyboard.h"
#include "inject/process/quitting.h"
#include "inject/session/commands/commands.h"
#include "inject/session/ending.h"
#include "inject/session/idle_thread.h"
#include "inject/session/parts/cancelling.h"
#include "inject/session/parts/events.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/last_frame.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/screen.h"
#include "inject/session/parts/waiting.h"
#include "profiler/tally.h"

#include <poll.h>

enum {
    QUIET_AFTER_NS = 50 * NS_PER_MS, /* for an app that has made no call since its frame */
    IDLE_AFTER_NS = 250 * NS_PER_MS,
    QUIT_AFTER_S = 2,
    EXIT_TIMEOUT_MS = 2000,

    /* The input back ends cannot wake the thread. */
    RUNNING_POLL_MS = 100,
    IDLE_POLL_MS = 50,
    CONTROLS_POLL_MS = 15,
};

static _Atomic int64_t last_frame_ns;
static uint64_t calls_at_last_frame;
static int64_t asked_for_frame_ns;
static atomic_int servers; /* the threads that are in idle_serve_requests */
static atomic_bool app_is_exiting;

static void take_input(void) {
    struct surface *surface;
    for (size_t i = 0; (surface = last_frame_surface(i)); i++) {
        if (surface->input) {
            surface->input->ops->poll(surface->input);
        }
        events_take(surface);
    }
    remote_queue_commands();
}

/* False if only a new frame can show all that has changed. */
static bool show_hud(void) {
    bool is_shown = true;
    struct surface *surface;
    for (size_t i = 0; (surface = last_frame_surface(i)); i++) {
        is_shown &= screen_show_idle(surface);
    }
    return is_shown;
}

static bool someone_needs_frame(void) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        if (queued->origin != FROM_SCRIPT) {
            return true;
        }
    }
    return false;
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
    take_input();
    commands_run_idle(idle_ns > QUIT_AFTER_S * NS_PER_SECOND);
    if (quit_is_requested()) {
        return true;
    }
    frame_capture_plan_again();
    if (idle_ns >= IDLE_AFTER_NS) {
        waiting_update();
    }
    remote_publish_status();
    if (!show_hud() || (someone_needs_frame() && now_ns - asked_for_frame_ns > IDLE_AFTER_NS)) {
        asked_for_frame_ns = now_ns;
        input_request_x11_frames();
    }
    return false;
}

static void serve_if_free(void *unused) {
    (void)unused;
    servers++;
    bool is_locked = !app_is_exiting && session_try_lock();
    bool must_exit = is_locked && serve();
    int status = must_exit ? ending_quit() : 0;
    if (is_locked) {
        session_unlock();
    }
    servers--;
    if (must_exit) {
        quitting_exit_from_new_thread(status);
    }
}

void idle_serve_requests(void) {
    guest_run(serve_if_free, NULL);
}

/* The lock of an app that is drawing is left alone. */
static int serve_windows(void) {
    if (real_time_ns() - last_frame_ns < QUIET_AFTER_NS) {
        return RUNNING_POLL_MS;
    }
    idle_serve_requests();
    return keyboard_is_held() ? CONTROLS_POLL_MS : IDLE_POLL_MS;
}

static void reset_in_child(void) {
    servers = 0;
    last_frame_forget_all();
}

void idle_note_frame(void) {
    if (!last_frame_ns) {
        fork_add_reset(reset_in_child);
    }
    last_frame_ns = real_time_ns();
    calls_at_last_frame = tally_total(TALLY_CALLS);
    waiting_end();
    if (present_surface()->native.is_window) {
        idle_thread_start(serve_windows);
    }
}

void idle_forget_surface(struct surface *surface) {
    if (session_is_locked()) {
        last_frame_forget(surface);
    } else if (surface->last_frame && session_lock()) {
        last_frame_forget(surface);
        session_unlock();
    }
}

void idle_end_before_exit(void) {
    if (fork_skipped_resets()) {
        return;
    }
    app_is_exiting = true;
    for (int ms = 0; servers > 0 && ms < EXIT_TIMEOUT_MS; ms++) {
        poll(NULL, 0, 1);
    }
}

void idle_end(void) {
    for (struct surface *surface; (surface = last_frame_surface(0));) {
        last_frame_forget(surface);
    }
}
