#include "inject/session/freeze_loop.h"

#include "base/log.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "base/symbol.h"
#include "inject/clock/app_clock.h"
#include "inject/input/keyboard.h"
#include "inject/process/signals.h"
#include "inject/session/clicks.h"
#include "inject/session/editing.h"
#include "inject/session/queue.h"
#include "inject/session/remote.h"
#include "inject/session/reply.h"
#include "inject/session/screen.h"

#include <poll.h>
#include <unistd.h>

enum {
    /* Signals that go to other threads, and close requests on X11, are found by looking. */
    LOOK_INTERVAL_MS = 100,
    CLIENT_INTERVAL_MS = 20,
    PROGRESS_INTERVAL_NS = 250 * NS_PER_MS,
    EXIT_POLL_MS = 5,
    EXIT_TIMEOUT_MS = 5000,
};

/* The process, since a forked child is not frozen. 0 for none. */
static _Atomic pid_t frozen_pid;
static THREAD_LOCAL bool is_frozen_thread;
static atomic_bool app_is_exiting;

static void set_window_frozen(struct surface *surface, bool is_frozen) {
    /* What arrived up to the end of the freeze still belongs to it. */
    if (surface->input && !is_frozen) {
        surface->input->ops->wait(surface->input, 0);
    }
    keyboard_set_frozen(is_frozen);
    if (surface->input) {
        surface->input->ops->set_frozen(surface->input, is_frozen);
    }
    surface->ops->set_frozen(surface, is_frozen);
}

void freeze_loop_begin(struct session *session) {
    remote_publish_frame(session->surface, session->presented + 1, false);
    session->held_up_ns = real_time_ns();
    run_clock_stop();
    session->must_resume = false;
    is_frozen_thread = true;
    frozen_pid = getpid();
    if (session->options.settings.clock != CLOCK_SETTING_REAL) {
        app_clock_include_wall(session->options.settings.clock == CLOCK_SETTING_STOP);
        app_clock_stop();
    }
    signals_begin_watch();
    set_window_frozen(session->surface, true);
    session->frozen = debugger_open(session->captured.frame);
    if (session->profile && session->profile->frame != debugger_summary(session->frozen)->number) {
        profile_destroy(session->profile);
        session->profile = NULL;
    }
    session->profile_cursor = 0;
    session->revision++;
}

void freeze_loop_end(struct session *session) {
    debugger_close(session->frozen);
    session->frozen = NULL;
    session->shader_problem.text[0] = '\0';
    set_window_frozen(session->surface, false);
    signals_end_watch();
    if (session->options.settings.clock != CLOCK_SETTING_REAL) {
        app_clock_start();
    }
    run_clock_start();
    session->looked_ns = real_time_ns();
    session->revision++;
    is_frozen_thread = false;
    frozen_pid = 0;
}

void freeze_loop_before_exit(void) {
    if (!frozen_pid || frozen_pid != getpid() || is_frozen_thread) {
        return;
    }
    app_is_exiting = true;
    for (int ms = 0; frozen_pid && ms < EXIT_TIMEOUT_MS; ms += EXIT_POLL_MS) {
        poll(NULL, 0, EXIT_POLL_MS);
    }
}

/* The app alone can draw at another size. */
static bool has_been_resized(struct surface *surface) {
    int width = surface->width;
    int height = surface->height;
    surface->ops->refresh(surface);
    return surface->width != width || surface->height != height;
}

static void serve_window(struct session *session, int timeout_ms) {
    struct surface *surface = session->surface;
    unsigned news = 0;
    app_clock_note_heartbeat();
    if (surface->input) {
        news = surface->input->ops->wait(surface->input, timeout_ms);
    } else {
        poll(NULL, 0, timeout_ms);
    }
    session->revision += (news & INPUT_NEEDS_REDRAW) != 0;
    if ((news & INPUT_NEEDS_APP) || signals_have_arrived() || app_is_exiting) {
        session->must_resume = true;
    } else if (news && has_been_resized(surface)) {
        screen_notify(session, false, "Resumed, since the window changed size.");
        session->must_resume = true;
    }
    queue_add_keys(session);
    clicks_add(session);
    remote_take_requests(session);
    reply_catch_up(session);
    screen_expire_notice(session);
}

void freeze_loop_wait(struct session *session) {
    if ((!session->surface->input || !session->surface->native.is_window) &&
        !session->has_had_client) {
        log_message(
            "frame %llu stays frozen, with no window to take keys; a script or vhud ctl ends "
            "a freeze with 'resume' or 'quit'",
            (unsigned long long)debugger_summary(session->frozen)->number);
    }
    uint64_t shown_revision = 0;
    while (!session->must_resume && !queue_peek(session)) {
        if (shown_revision != session->revision && session->surface->width) {
            shown_revision = session->revision;
            session->must_resume = !screen_present_frozen(session);
        }
        if (!debugger_has_found_warnings(session->frozen) && session->surface->width) {
            debugger_find_warnings(session->frozen);
            session->revision++;
            continue;
        }
        serve_window(session, keyboard_ms_to_repeat(session->has_had_client ? CLIENT_INTERVAL_MS
                                                                            : LOOK_INTERVAL_MS));
        editing_follow_files(session);
    }
}

static bool is_interrupted(const struct session *session) {
    return session->must_resume || keyboard_has_cancelled() || queue_has_resuming_key(session);
}

bool freeze_loop_work(struct session *session, const char *label, freeze_loop_step *step,
                      void *job) {
    uint64_t shown_revision = 0;
    int64_t shown_ns = 0;
    session->task = (struct hud_task){label};
    keyboard_set_cancellable(true);
    while (session->task.progress < 1 && !is_interrupted(session)) {
        if (session->surface->native.is_window &&
            (shown_revision != session->revision ||
             real_time_ns() - shown_ns >= PROGRESS_INTERVAL_NS)) {
            screen_present_frozen(session);
            shown_revision = session->revision;
            shown_ns = real_time_ns();
        }
        session->task.progress = step(session, job);
        serve_window(session, 0);
    }
    keyboard_set_cancellable(false);
    session->task.label = NULL;
    return session->task.progress >= 1;
}
