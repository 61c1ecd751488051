#include "inject/session/parts/freeze_loop.h"

#include "base/log.h"
#include "base/real_time.h"
#include "inject/clock/app_clock.h"
#include "inject/input/keyboard.h"
#include "inject/process/signals.h"
#include "inject/session/parts/cancelling.h"
#include "inject/session/parts/events.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/naming.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/screen.h"
#include "inject/session/parts/shader_edits.h"

#include <assert.h>
#include <poll.h>

enum {
    /* Signals that go to other threads, and close requests on X11, are found by polling. */
    POLL_MS = 100,
    CLIENT_POLL_MS = 10,
    /* A client that has just had its answers is likely to ask again. */
    CONVERSATION_POLL_MS = 1,
    CONVERSATION_NS = 500 * NS_PER_MS,
    PROGRESS_INTERVAL_NS = 250 * NS_PER_MS,
};

/* The app alone can draw at another size. */
static bool has_been_resized(struct surface *surface) {
    int width = surface->width;
    int height = surface->height;
    surface->ops->update(surface, 0);
    return surface->width != width || surface->height != height;
}

static void serve_window(struct surface *surface, int timeout_ms) {
    unsigned result = 0;
    app_clock_note_heartbeat();
    if (surface->input) {
        result = surface->input->ops->wait(surface->input, timeout_ms);
    } else {
        poll(NULL, 0, timeout_ms);
    }
    if (result & INPUT_NEEDS_REDRAW) {
        hud_state_invalidate();
    }
    if ((result & INPUT_NEEDS_APP) || signals_have_arrived()) {
        log_debug(LOG_APP, "the freeze ends, since the app has been asked to close");
        freeze_interrupt();
    } else if (result && has_been_resized(surface)) {
        hud_state_notify(NOTICE_INFO, "Resumed, since the window changed size.");
        freeze_interrupt();
    }
    events_take(surface);
    lease_end_expired();
}

static int choose_poll_ms(int64_t waiting_since_ns) {
    if (!remote_has_had_client()) {
        return POLL_MS;
    }
    return real_time_ns() - waiting_since_ns < CONVERSATION_NS ? CONVERSATION_POLL_MS
                                                               : CLIENT_POLL_MS;
}

void freeze_loop_wait(void) {
    assert(freeze_is_on());
    struct surface *surface = present_surface();
    struct debugger *debugger = freeze_debugger();
    if ((!surface->input || !surface->native.is_window) && !remote_has_had_client()) {
        log_message(
            "frame %llu stays frozen, with no window to take keys; a script or vhud ctl ends "
            "a freeze with 'resume' or 'quit'",
            (unsigned long long)present_frame_number());
    }
    uint64_t shown_revision = 0;
    int64_t began_ns = real_time_ns();
    while (!freeze_is_interrupted() && !queue_peek()) {
        if (shown_revision != hud_state_revision() && surface->width) {
            shown_revision = hud_state_revision();
            if (!screen_present_frozen(surface)) {
                freeze_interrupt();
            }
        }
        naming_follow();
        if (!debugger_has_found_warnings(debugger) && surface->width) {
            debugger_find_warnings(debugger);
            hud_state_invalidate();
            continue;
        }
        serve_window(surface, keyboard_ms_to_repeat(choose_poll_ms(began_ns)));
        shader_edits_follow_files();
    }
}

static bool is_cancelled(void) {
    return freeze_is_interrupted() || keyboard_has_cancelled() || queue_has_resuming_key() ||
           cancelling_is_due();
}

bool freeze_loop_work(const char *label, freeze_loop_step *step, void *job) {
    assert(freeze_is_on());
    struct surface *surface = present_surface();
    uint64_t shown_revision = 0;
    int64_t shown_ns = 0;
    double progress = 0;
    keyboard_set_cancellable(true);
    while (progress < 1 && !is_cancelled()) {
        hud_state_set_task((struct hud_task){label, progress});
        if (surface->native.is_window && (shown_revision != hud_state_revision() ||
                                          real_time_ns() - shown_ns >= PROGRESS_INTERVAL_NS)) {
            screen_present_frozen(surface);
            shown_revision = hud_state_revision();
            shown_ns = real_time_ns();
        }
        progress = step(job);
        serve_window(surface, 0);
    }
    keyboard_set_cancellable(false);
    hud_state_set_task((struct hud_task){0});
    return progress >= 1;
}
