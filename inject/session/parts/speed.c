#include "inject/session/parts/speed.h"

#include "base/number.h"
#include "base/run_clock.h"
#include "inject/clock/app_clock.h"
#include "inject/session/parts/process.h"

/* The latest at full speed, which tells how long a paused app may take over a frame. */
static double usual_frame_ms;

void speed_note_frame(double frame_ms) {
    if (number_known(frame_ms) && app_clock_speed() == 1) {
        usual_frame_ms = frame_ms;
    }
    app_clock_note_frame();
}

static bool may_alter_clock(void) {
    return process_settings()->clock != CLOCK_SETTING_REAL;
}

static void choose_clocks(void) {
    app_clock_include_wall(process_settings()->clock == CLOCK_SETTING_STOP);
}

bool speed_set(double speed, struct error *error) {
    if (!may_alter_clock()) {
        return FAIL(error, "the setting clock=real keeps vhud from altering the app's clock");
    }
    choose_clocks();
    app_clock_set_speed(speed, usual_frame_ms);
    return true;
}

void speed_restore(void) {
    if (app_clock_speed() != 1) {
        app_clock_set_speed(1, usual_frame_ms);
    }
}

void speed_stop_clocks(void) {
    run_clock_stop();
    if (may_alter_clock()) {
        choose_clocks();
        app_clock_stop();
    }
}

void speed_start_clocks(void) {
    if (may_alter_clock()) {
        app_clock_start();
    }
    run_clock_start();
}
