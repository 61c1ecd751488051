#include "inject/clock/app_clock.h"

#include "base/fork.h"
#include "base/number.h"
#include "inject/clock/deadline_source.h"
#include "inject/clock/pace.h"
#include "inject/clock/timers.h"

enum {
    GRACE_NS = 250 * NS_PER_MS,
    /* The frozen frame's own present, and then one that the app has come to by itself. */
    GRACE_FRAMES = 2,
};

static bool is_stopped;
static bool includes_wall;
static int64_t chosen_speed = PACE_FULL_SPEED;
static int64_t patience_ns;
static bool has_crept;
static int grace_frames;

static void run_at(int64_t speed) {
    timers_pause();
    pace_change((struct pace_change){speed, speed ? INT64_MAX : patience_ns});
    timers_resume();
    is_stopped = false;
}

/* Nobody would ever resume the child. Its clock goes on from what the parent's showed. */
static void reset_after_fork(void) {
    is_stopped = false;
    chosen_speed = PACE_FULL_SPEED;
    pace_grace_end_ns = 0;
    pace_keep_thread_real(false);
    pace_change((struct pace_change){PACE_FULL_SPEED, INT64_MAX});
}

static void prepare_change(void) {
    fork_add_reset(reset_after_fork);
    pace_prepare(includes_wall);
}

void app_clock_include_wall(bool is_included) {
    includes_wall = is_included;
}

void app_clock_stop(void) {
    prepare_change();
    pace_keep_thread_real(true);
    app_clock_note_heartbeat();
    timers_pause();
    pace_change((struct pace_change){0, INT64_MAX, .is_frozen = true});
    is_stopped = true;
}

void app_clock_start(void) {
    grace_frames = GRACE_FRAMES;
    pace_grace_end_ns = real_time_ns() + GRACE_NS;
    run_at(chosen_speed);
    pace_keep_thread_real(false);
}

void app_clock_note_heartbeat(void) {
    pace_heartbeat_ns = real_time_ns();
}

static void follow_speed(void) {
    if (!is_stopped) {
        run_at(chosen_speed);
    }
}

void app_clock_set_speed(double speed, double frame_ms) {
    const double min_timeout_ms = 500;
    double patience_ms = 4 * frame_ms > min_timeout_ms ? 4 * frame_ms : min_timeout_ms;
    int64_t wanted = number_round(speed * PACE_FULL_SPEED);
    bool is_new = wanted != chosen_speed;
    chosen_speed = wanted;
    patience_ns = (int64_t)(patience_ms * NS_PER_MS);
    has_crept = false;
    if (is_new) {
        prepare_change();
        follow_speed();
    }
}

double app_clock_speed(void) {
    return (double)chosen_speed / PACE_FULL_SPEED;
}

void app_clock_note_frame(void) {
    deadline_source_start_learning();
    if (grace_frames && --grace_frames == 0) {
        timers_end_grace();
        pace_grace_end_ns = 0;
    }
    has_crept = !chosen_speed && !pace_postpone_running_on(patience_ns);
    if (has_crept) {
        follow_speed();
    }
}

bool app_clock_has_crept(void) {
    return has_crept;
}
