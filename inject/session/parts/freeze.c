#include "inject/session/parts/freeze.h"

#include "base/fork.h"
#include "inject/api/experiment_mask.h"
#include "inject/input/keyboard.h"
#include "inject/process/signals.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/meter.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/speed.h"

#include <assert.h>
#include <poll.h>

enum {
    EXIT_POLL_MS = 5,
    EXIT_TIMEOUT_MS = 5000,
};

static struct debugger *debugger;
static enum mode mode_before;
static bool is_interrupted;

/* These are read without the lock. */
static atomic_bool a_thread_is_frozen;
static THREAD_LOCAL bool this_thread_is_frozen;
static atomic_bool app_is_exiting;

static void reset_in_child(void) {
    a_thread_is_frozen = false;
}

static void set_input_frozen(struct surface *surface, bool is_frozen) {
    /* What arrived up to the end of the freeze still belongs to it. */
    if (surface->input && !is_frozen) {
        surface->input->ops->wait(surface->input, 0);
    }
    keyboard_set_frozen(is_frozen);
    if (surface->input) {
        surface->input->ops->set_frozen(surface->input, is_frozen);
    }
}

void freeze_begin(void) {
    assert(!freeze_is_on() && frame_capture_frame());
    meter_publish_status(present_surface(), present_frame_number(), false);
    frame_clock_note_freeze();
    speed_stop_clocks();
    fork_add_reset(reset_in_child);
    is_interrupted = false;
    this_thread_is_frozen = true;
    a_thread_is_frozen = true;
    signals_begin_watch();
    set_input_frozen(present_surface(), true);
    present_surface()->ops->set_frozen(present_surface(), true);
    debugger = debugger_open(frame_capture_frame());
    profiles_begin_freeze(present_frame_number());
    hud_state_invalidate();
}

void freeze_end(void) {
    assert(freeze_is_on());
    /* First, since a new swap interval may take new buffers, which the close then paints. */
    present_surface()->ops->set_frozen(present_surface(), false);
    debugger_close(debugger);
    debugger = NULL;
    hud_state_set_problem(NULL);
    set_input_frozen(present_surface(), false);
    signals_end_watch();
    speed_start_clocks();
    this_thread_is_frozen = false;
    a_thread_is_frozen = false;
}

bool freeze_is_on(void) {
    return debugger != NULL;
}

void freeze_begin_in_debugger(void) {
    freeze_begin();
    mode_before = hud_state_view()->last_shown;
    view_suggest_mode(hud_state_view(), MODE_DEBUGGER);
}

void freeze_resume(void) {
    if (freeze_is_on()) {
        freeze_end();
        if (mode_is_for_frozen_frames(hud_state_view()->last_shown)) {
            view_suggest_mode(hud_state_view(), mode_before);
        }
    }
}

void freeze_interrupt(void) {
    is_interrupted = true;
}

bool freeze_is_interrupted(void) {
    return is_interrupted || app_is_exiting;
}

struct debugger *freeze_debugger(void) {
    assert(freeze_is_on());
    return debugger;
}

struct debugger_display freeze_display(void) {
    return (struct debugger_display){experiment_mask_effective(),
                                     mode_is_for_frozen_frames(hud_state_view()->mode)};
}

void freeze_end_before_exit(void) {
    if (!a_thread_is_frozen || this_thread_is_frozen || fork_skipped_resets()) {
        return;
    }
    app_is_exiting = true;
    for (int ms = 0; a_thread_is_frozen && ms < EXIT_TIMEOUT_MS; ms += EXIT_POLL_MS) {
        poll(NULL, 0, EXIT_POLL_MS);
    }
}
