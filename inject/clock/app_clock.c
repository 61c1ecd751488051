#include "inject/clock/app_clock.h"

#include "base/fork.h"
#include "base/log.h"
#include "base/number.h"
#include "inject/clock/deadline_source.h"
#include "inject/clock/timers.h"
#include "inject/clock/virtual_time.h"

enum {
    GRACE_NS = 250 * NS_PER_MS,
    /* The frozen frame's own present, and then one that the app has come to by itself. */
    GRACE_FRAMES = 2,
};

static bool is_stopped;
static bool includes_wall;
static int64_t chosen_speed = FULL_SPEED;
static int64_t stall_timeout_ns;
static bool had_to_advance;
static int grace_frames;

static void run_at(int64_t speed) {
    timers_pause();
    virtual_time_change((struct virtual_time_change){speed, speed ? INT64_MAX : stall_timeout_ns});
    timers_resume();
    is_stopped = false;
}

/* Nobody would ever resume the child. Its clock goes on from what the parent's showed. */
static void reset_after_fork(void) {
    is_stopped = false;
    chosen_speed = FULL_SPEED;
    virtual_time_grace_end_ns = 0;
    virtual_time_keep_thread_real(false);
    virtual_time_change((struct virtual_time_change){FULL_SPEED, INT64_MAX});
}

static void prepare_change(void) {
    fork_add_reset(reset_after_fork);
    virtual_time_prepare(includes_wall);
}

void app_clock_include_wall(bool is_included) {
    includes_wall = is_included;
}

void app_clock_stop(void) {
    prepare_change();
    virtual_time_keep_thread_real(true);
    app_clock_note_heartbeat();
    timers_pause();
    virtual_time_change((struct virtual_time_change){0, INT64_MAX, .is_frozen = true});
    is_stopped = true;
}

void app_clock_start(void) {
    grace_frames = GRACE_FRAMES;
    virtual_time_grace_end_ns = real_time_ns() + GRACE_NS;
    run_at(chosen_speed);
    virtual_time_keep_thread_real(false);
}

void app_clock_note_heartbeat(void) {
    virtual_time_heartbeat_ns = real_time_ns();
}

static void follow_speed(void) {
    if (!is_stopped) {
        run_at(chosen_speed);
    }
}

void app_clock_set_speed(double speed, double frame_ms) {
    const double min_timeout_ms = 500;
    double stall_timeout_ms = 4 * frame_ms > min_timeout_ms ? 4 * frame_ms : min_timeout_ms;
    int64_t wanted = number_round(speed * FULL_SPEED);
    bool is_new = wanted != chosen_speed;
    chosen_speed = wanted;
    stall_timeout_ns = (int64_t)(stall_timeout_ms * NS_PER_MS);
    had_to_advance = false;
    if (is_new) {
        prepare_change();
        follow_speed();
    }
}

double app_clock_speed(void) {
    return (double)chosen_speed / FULL_SPEED;
}

void app_clock_note_frame(void) {
    deadline_source_start_learning();
    if (grace_frames && --grace_frames == 0) {
        timers_end_grace();
        virtual_time_grace_end_ns = 0;
    }
    had_to_advance = !chosen_speed && !virtual_time_restart_timeout(stall_timeout_ns);
    if (had_to_advance) {
        log_debug(LOG_APP, "it presented no frame at speed 0, so its clock ran until it did");
        follow_speed();
    }
}

bool app_clock_had_to_advance(void) {
    return had_to_advance;
}
