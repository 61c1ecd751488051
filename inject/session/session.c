#include "inject/session/session.h"

#include "base/guest.h"
#include "base/log.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "base/sandbox.h"
#include "gl/edits.h"
#include "gl/lodgers.h"
#include "gl/mip_color_textures.h"
#include "gl/program_variant.h"
#include "gl/tiny_textures.h"
#include "inject/clock/app_clock.h"
#include "inject/control/server.h"
#include "inject/gl/damage.h"
#include "inject/gl/error_check.h"
#include "inject/gl/sparing.h"
#include "inject/input/keyboard.h"
#include "inject/launch/handover.h"
#include "inject/process/quitting.h"
#include "inject/session/clicks.h"
#include "inject/session/commands.h"
#include "inject/session/console.h"
#include "inject/session/diagnosing.h"
#include "inject/session/ending.h"
#include "inject/session/freeze_loop.h"
#include "inject/session/metering.h"
#include "inject/session/polling.h"
#include "inject/session/process.h"
#include "inject/session/queue.h"
#include "inject/session/recording.h"
#include "inject/session/remote.h"
#include "inject/session/reply.h"
#include "inject/session/sampling.h"
#include "inject/session/screen.h"
#include "inject/session/turn.h"
#include "profiler/device/monitor.h"
#include "profiler/experiments.h"
#include "profiler/gl/experiments/flat_colors.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/sampling/sampled_draws.h"
#include "profiler/gl/timing/call_clock.h"

#include <pthread.h>
#include <unistd.h>

/* Guarded by the turn, which is never held across the app's own present. */
static struct session session;
static _Atomic(enum frame_end) frame_end;
static atomic_bool shows_hud;

/* A library below vhud may present again from inside the present. */
static THREAD_LOCAL bool is_presenting;

static void begin_frame(void) {
    if (session.pid) {
        recording_follow_range(&session);
    }
    queue_add_scheduled(&session);
    remote_take_requests(&session);
    commands_run(&session);
    if (queue_needs_recording(&session)) {
        double budget_bytes = session.options.settings.freeze_budget_mib * (1 << 20);
        capture_request_arm((size_t)MIN_OF(budget_bytes, (double)(SIZE_MAX / 2)),
                            frame_end == FRAME_END_SWAP);
    }
    sparing_begin_frame(&session);
    console_begin_frame(&session);
    remote_publish_standing(&session);
    shows_hud = session.view.mode != MODE_HIDDEN;
}

static void start(void *unused) {
    (void)unused;
    if (!turn_take()) {
        return;
    }
    handover_receive(&session.options);
    process_start(&session);
    const struct settings *settings = &session.options.settings;
    session.view = view_default(settings->mode, settings->panels);
    bindings_apply(&settings->keys);
    log_set_level(settings->log_level);
    session.revision = 1;
    run_clock_start();
    recording_start(&session);
    frame_end = session.options.frame_end;
    capture_live_experiments = session.options.experiments;
    begin_frame();
    turn_give_back();
}

static void start_as_guest(void) {
    guest_run(start, NULL);
}

void session_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_as_guest);
}

static void finish_at_exit(void *unused) {
    (void)unused;
    ending_report(&session);
    if (session.pid == getpid() && turn_try()) {
        recording_end(&session);
        turn_give_back();
    }
    ending_finish_files();
}

/* Another thread may be presenting, or frozen; what the writers have by then is still kept. */
__attribute__((destructor)) static void end(void) {
    if (!sandbox_is_on()) {
        guest_run(finish_at_exit, NULL);
    }
}

/* With the turn, which it gives back for good. From here on the app runs as it does alone. */
static void end_session(void) {
    capture_request_cancel();
    diagnosing_abandon(&session);
    capture_live_experiments = 0;
    sparing_stop();
    error_check_set(false);
    metering_stop();
    input_stop_all();
    if (app_clock_speed() != 1) {
        app_clock_set_speed(1, session.last_frame_ms);
    }
    shows_hud = false;
    turn_end();
}

static void attend_to_requests(void) {
    if (!turn_try()) {
        return;
    }
    if (!remote_attend(&session)) {
        turn_give_back();
        return;
    }
    int status = ending_prepare(&session);
    end_session();
    quitting_exit_from_new_thread(status);
}

static void run_requests(void *unused) {
    (void)unused;
    if (is_presenting || !turn_try()) {
        return;
    }
    if (session.revision) {
        remote_take_requests(&session);
        commands_run(&session);
    }
    turn_give_back();
}

void session_run_requests(void) {
    guest_run(run_requests, NULL);
}

void session_wait_for_others(void) {
    if (!is_presenting && turn_take()) {
        turn_give_back();
    }
}

/* Not at the start: many a process makes a context only to ask it what it can do. */
static void become_renderer(void) {
    process_become_renderer(&session);
    if (session.options.settings.control) {
        server_start(attend_to_requests);
    }
}

static void take_recording(enum capture_outcome outcome) {
    if (outcome == CAPTURE_REFUSED) {
        session.refusals++;
    } else if (outcome == CAPTURE_RECORDED) {
        const struct queued *waiting = queue_peek(&session);
        if (session.refusals > 0 && waiting && waiting->frame) {
            log_message("using frame %llu: frame %llu could not be frozen, because %s",
                        (unsigned long long)session.presented + 1,
                        (unsigned long long)session.presented, session.captured.refusal.text);
        }
        session.refusals = 0;
        session.captured.frame->summary.number = session.presented + 1;
    }
}

static void read_keys(struct surface *surface) {
    if (!surface->has_tried_backend &&
        input_is_due(&surface->native, session.options.settings.input, surface->history.added)) {
        struct error error;
        surface->has_tried_backend = true;
        surface->input = input_open(&surface->native, session.options.settings.input, &error);
        if (!surface->input && error.text[0]) {
            log_message("the hotkeys are off: %s", error.text);
        }
    }
    /* With no HUD to say so, a held keyboard would look like a hung app. */
    if (surface->overlay.has_failed) {
        keyboard_set_held(false);
    }
    if (surface->input) {
        surface->input->ops->poll(surface->input);
    }
    keyboard_note_frame();
    queue_add_keys(&session);
    clicks_add(&session);
    remote_take_requests(&session);
    reply_catch_up(&session);
    screen_expire_notice(&session);
}

static void run_commands_and_freezes(void) {
    commands_run(&session);
    while (session_is_frozen(&session)) {
        if (session.is_quitting || session.must_resume) {
            commands_resume(&session);
        } else {
            freeze_loop_wait(&session);
        }
        commands_run(&session);
    }
}

/* What vhud keeps in the app's context goes once nothing needs it. */
static void tidy_context(void) {
    unsigned wanted = diagnosing_is_on(&session) ? ~0U : capture_live_experiments;
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_2X2))) {
        gl_tiny_textures_release();
    }
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS))) {
        gl_mip_color_textures_release();
    }
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP))) {
        flat_colors_forget_programs();
    }
    if (session.view.mode != MODE_COMPACT) {
        gl_lodgers_release();
    }
    gl_program_variant_tidy((wanted & FLAT_COLOR_EXPERIMENTS) ||
                            view_shows_unit_loads(&session.view));
    gl_edits_tidy();
}

/* On X11 the size costs round trips, so a frame that only shows the same HUD may go without. */
static bool may_keep_size(const struct surface *surface) {
    int64_t max_age_ns = (session.view.mode == MODE_HIDDEN ? 500 : 50) * (int64_t)NS_PER_MS;
    bool is_x11 = surface->native.kind == NATIVE_XLIB || surface->native.kind == NATIVE_XCB;
    return is_x11 && !surface->keeps_contents && !surface->damage.app_asks_age &&
           !capture_request_is_pending() && !capture_live_experiments &&
           surface->refreshed_revision == session.revision &&
           real_time_ns() - surface->refreshed_ns < max_age_ns;
}

static void refresh(struct surface *surface) {
    surface->ops->refresh(surface);
    surface->refreshed_ns = real_time_ns();
    surface->refreshed_revision = session.revision;
}

static void close_frame(struct surface *surface) {
    if (session.pid != getpid()) {
        become_renderer();
    }
    if (!surface->number) {
        surface->number = ++session.surfaces;
    }
    if (surface_current && surface != surface_current) {
        capture_request_give_up("it presents a surface that is not current");
    }
    unsigned experiment_mask = capture_experiments();
    surface->is_held_up |= capture_recorded_experiments != NULL;
    take_recording(capture_request_collect(&session.captured));
    struct tally tally = tally_take();
    history_add(&surface->history, &tally, experiment_mask);
    sparing_close_frame(surface);
    metering_close_frame(surface);
    console_close_frame(&session, surface);
    polling_close_frame(&session, surface);

    session.looked_ns = real_time_ns();
    read_keys(surface);
    if (queue_peek(&session)) {
        refresh(surface);
    }
    run_commands_and_freezes();
    capture_request_release(&session.captured);
    picture_begin_frame();
    tidy_context();
}

/* Before vhud makes a call of its own. */
static void end_drawing(struct surface *surface) {
    metering_begin_present(surface);
    if (surface->sampler.phase != SAMPLER_IDLE) {
        sampler_before_present(&surface->sampler);
    }
    if (call_clock_is_on() && turn_take()) {
        diagnosing_end_drawing(&session, surface);
        turn_give_back();
    }
}

static void follow_vsync_experiment(struct surface *surface) {
    bool is_off = capture_live_experiments & EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
    if ((is_off || surface->vsync_is_off) && surface->native.is_window &&
        surface == surface_current) {
        surface->ops->set_vsync_off(surface, is_off);
        surface->vsync_is_off = is_off;
    }
}

/* Undoes what the session had under way in this thread's context when it ended. */
static void wind_down(struct surface *surface) {
    error_check_pause();
    capture_request_cancel();
    metering_drop_frame();
    if (surface->sampler.phase != SAMPLER_IDLE) {
        sampler_before_present(&surface->sampler);
        sampler_stop(&surface->sampler);
    }
    follow_vsync_experiment(surface);
}

struct present {
    struct surface *surface;
    bool ends_frame;
    bool is_seen;
    bool has_succeeded;
    bool must_exit;
    int exit_status;
};

static void before_present(void *data) {
    const struct present *present = data;
    struct surface *surface = present->surface;
    error_check_pause();
    if (present->ends_frame && !turn_has_ended()) {
        end_drawing(surface);
    }
    damage_repair(surface);
    if (!turn_take()) {
        wind_down(surface);
        return;
    }
    if (!may_keep_size(surface)) {
        refresh(surface);
    }
    session.surface = surface;
    if (present->ends_frame) {
        close_frame(surface);
    }
    if ((present->is_seen || surface->is_single_buffered) && surface->history.added) {
        screen_draw_running(&session);
    }
    if (present->is_seen) {
        follow_vsync_experiment(surface);
    }
    if (present->ends_frame) {
        diagnosing_begin_present(&session, surface);
        metering_begin_swap(surface);
    }
    session.surface = NULL;
    turn_give_back();
}

static void log_frame(struct surface *surface) {
    int64_t now_ns = real_time_ns();
    /* Another surface's freeze holds this one up too. */
    bool is_timed = surface->presented_ns > session.held_up_ns && !surface->is_held_up;
    double elapsed_ms = is_timed ? ns_to_ms(now_ns - surface->presented_ns) : UNKNOWN;
    sampling_end_frame(&session, surface, elapsed_ms);
    double frame_ms = history_newest(&surface->history)->is_sampled ? UNKNOWN : elapsed_ms;
    history_set_time(&surface->history, frame_ms);
    if (number_known(frame_ms) && app_clock_speed() == 1) {
        session.last_frame_ms = frame_ms;
    }
    app_clock_note_frame();
    surface->presented_ns = now_ns;
    surface->presented_run_ns = run_clock_at(now_ns);
    surface->is_held_up = false;
    metering_end_frame(surface, ++session.presented, elapsed_ms);
    frame_log_add(&session.log, session.presented, ns_to_ms(surface->presented_run_ns) / 1000,
                  surface->number, history_sample(&surface->history, 0));
    recording_end_frame(&session, surface);
    remote_publish_frame(surface, session.presented, true);
}

static void open_next_frame(struct surface *surface) {
    const struct queued *waiting = queue_peek(&session);
    if (waiting && !waiting->frame && surface->input && surface->input->ops->request_frame) {
        surface->input->ops->request_frame(surface->input);
    }
    begin_frame();
    sampling_begin_frame(&session, surface);
    diagnosing_begin_frame(&session, surface);
    console_plan_audit(&session, surface);
    metering_begin_frame(&session, surface);
}

static void after_present(void *data) {
    struct present *present = data;
    struct surface *surface = present->surface;
    if (present->is_seen) {
        damage_after_swap(surface, present->has_succeeded);
    }
    if (!present->ends_frame || turn_has_ended()) {
        return;
    }
    if (present->is_seen) {
        metering_end_swap();
    }
    if (!turn_take()) {
        return;
    }
    diagnosing_end_present(&session, surface);
    log_frame(surface);
    if (session.is_quitting) {
        present->must_exit = true;
        present->exit_status = ending_prepare(&session);
        end_session();
    } else {
        open_next_frame(surface);
        turn_give_back();
    }
}

static void begin_present(struct present present) {
    is_presenting = true;
    guest_run(before_present, &present);
    quitting_pause_thread();
}

/* The app's exit handlers get its own stack and floating-point state, and no lock is held. */
static void end_present(struct present present) {
    guest_run(after_present, &present);
    is_presenting = false;
    if (present.must_exit) {
        quitting_exit(present.exit_status);
    }
}

struct surface *session_before_swap(struct surface *surface) {
    if (!surface || is_presenting) {
        return NULL;
    }
    session_start();
    begin_present((struct present){surface, frame_end == FRAME_END_SWAP, true});
    return surface;
}

bool session_after_swap(struct surface *surface, bool succeeded) {
    if (surface) {
        end_present((struct present){surface, frame_end == FRAME_END_SWAP, true, succeeded});
    }
    return succeeded;
}

enum frame_end session_frame_end(void) {
    return frame_end;
}

void session_end_frame(void) {
    if (!is_presenting) {
        struct present present = {surface_current ? surface_current : surface_placeholder(), true};
        begin_present(present);
        end_present(present);
    }
}

static void step_back(void *unused) {
    (void)unused;
    if (is_presenting || !turn_take()) {
        return;
    }
    /* A forked child has none of the threads, and its files are its parent's. */
    if (session.pid == getpid()) {
        ending_close_outputs(&session);
        device_monitor_stop();
        server_stop();
    }
    if (session.revision && (!session.pid || session.pid == getpid())) {
        log_message(
            "the app installs a seccomp filter, which could forbid what vhud does, so vhud "
            "steps back after frame %llu",
            (unsigned long long)session.presented);
    }
    end_session();
    if (surface_current && gl_current && !gl_current->legacy_draw.is_open) {
        wind_down(surface_current);
    }
}

void session_step_back(void) {
    guest_run(step_back, NULL);
}

void session_leave_context(void) {
    error_check_pause();
    metering_leave_context();
}

bool session_may_draw(void) {
    return shows_hud || capture_request_is_pending();
}
