#include "inject/session/parts/lease.h"

#include "base/log.h"
#include "inject/control/viewers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/speed.h"

static uint64_t freezing_viewer;
static uint64_t pausing_viewer;
static double speed_before_pause;

void lease_note_freeze(uint64_t viewer) {
    /* Anyone else who asks for the freeze as well keeps it. */
    if (!freeze_is_on() || !viewer) {
        freezing_viewer = viewer;
    }
}

void lease_note_speed(uint64_t viewer, double from, double to) {
    if (to > 0 || !viewer) {
        pausing_viewer = 0;
    } else if (from > 0) {
        pausing_viewer = viewer;
        speed_before_pause = from;
    }
}

static bool take_if_gone(uint64_t *viewer) {
    if (!*viewer || viewers_is_present(*viewer)) {
        return false;
    }
    *viewer = 0;
    return true;
}

void lease_end_expired(void) {
    if (take_if_gone(&freezing_viewer) && freeze_is_on()) {
        hud_state_notify(NOTICE_INFO, "Resumed, since the viewer has gone.");
        freeze_interrupt();
    }
    if (take_if_gone(&pausing_viewer)) {
        log_debug(LOG_VHUD, "the pause ends, since its viewer has gone");
        speed_set(speed_before_pause, &(struct error){0});
        hud_state_invalidate();
    }
}
