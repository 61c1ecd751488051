#include "inject/session/session.h"

#include "base/real_time.h"
#include "base/run_clock.h"
#include "frame_debugger/frame.h"
#include "gl/edits.h"
#include "gl/lodgers.h"
#include "gl/mip_charts.h"
#include "gl/stand_ins.h"
#include "gl/twin.h"
#include "inject/clock/app_clock.h"
#include "inject/control/server.h"
#include "inject/input/keyboard.h"
#include "inject/launch/handover.h"
#include "inject/session/clicks.h"
#include "inject/session/commands.h"
#include "inject/session/console.h"
#include "inject/session/damage.h"
#include "inject/session/diagnosing.h"
#include "inject/session/ending.h"
#include "inject/session/hold.h"
#include "inject/session/journaling.h"
#include "inject/session/listening.h"
#include "inject/session/metering.h"
#include "inject/session/polling.h"
#include "inject/session/process.h"
#include "inject/session/queue.h"
#include "inject/session/remote.h"
#include "inject/session/reply.h"
#include "inject/session/sampling.h"
#include "inject/session/screen.h"
#include "profiler/experiments.h"
#include "profiler/live/call_clock.h"
#include "profiler/picture/inks.h"
#include "profiler/picture/passes.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* Never held across the app's own present, which may wait for a long time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct session session;
static _Atomic(enum frame_end) frame_end;
static atomic_bool shows_hud;

/* A library below vhud may present again from inside the present. */
static THREAD_LOCAL bool is_presenting;

static void begin_frame(void) {
    if (session.pid) {
        journaling_follow_range(&session);
    }
    queue_add_scheduled(&session);
    remote_take_requests(&session);
    commands_run(&session);
    if (queue_needs_recording(&session)) {
        double budget_bytes = session.options.settings.freeze_budget_mib * (1 << 20);
        capture_arm((size_t)MIN_OF(budget_bytes, (double)(SIZE_MAX / 2)),
                    frame_end == FRAME_END_SWAP);
    }
    console_begin_frame(&session);
    remote_publish_standing(&session);
    shows_hud = session.view.mode != MODE_HIDDEN;
}

static void start(void) {
    pthread_mutex_lock(&lock);
    handover_receive(&session.options);
    const struct settings *settings = &session.options.settings;
    session.view = view_default(settings->mode, settings->panels);
    bindings_apply(&settings->keys);
    session.revision = 1;
    run_clock_start();
    journaling_start(&session);
    frame_end = session.options.frame_end;
    capture_live_experiments = session.options.experiments;
    begin_frame();
    pthread_mutex_unlock(&lock);
}

void session_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

/* Another thread may be presenting, or frozen; what the writers have by then is still kept. */
__attribute__((destructor)) static void end(void) {
    ending_report(&session);
    if (session.pid == getpid() && pthread_mutex_trylock(&lock) == 0) {
        journaling_end(&session);
        pthread_mutex_unlock(&lock);
    }
    ending_finish_files();
}

static void attend_to_requests(void) {
    if (pthread_mutex_trylock(&lock) != 0) {
        return;
    }
    if (remote_attend(&session)) {
        ending_quit_from_new_thread(&session);
        return;
    }
    pthread_mutex_unlock(&lock);
}

void session_run_requests(void) {
    if (is_presenting || pthread_mutex_trylock(&lock) != 0) {
        return;
    }
    if (session.revision) {
        remote_take_requests(&session);
        commands_run(&session);
    }
    pthread_mutex_unlock(&lock);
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
    if (!surface->has_tried_route) {
        struct error error;
        surface->has_tried_route = true;
        surface->route = route_open(&surface->native, session.options.settings.input, &error);
        if (!surface->route && error.text[0]) {
            log_message("the hotkeys are off: %s", error.text);
        }
    }
    /* With no HUD to say so, a held keyboard would look like a hung app. */
    if (surface->overlay.has_failed) {
        keyboard_set_held(false);
    }
    if (surface->route) {
        surface->route->ops->poll(surface->route);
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
            hold_wait(&session);
        }
        commands_run(&session);
    }
}

/* What vhud keeps in the app's context goes once nothing needs it. */
static void tidy_context(void) {
    unsigned wanted = diagnosing_is_on(&session) ? ~0U : capture_live_experiments;
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_2X2))) {
        gl_stand_ins_release();
    }
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS))) {
        gl_mip_charts_release();
    }
    if (!(wanted & EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP))) {
        inks_forget_programs();
    }
    if (session.view.mode != MODE_COMPACT) {
        gl_lodgers_release();
    }
    gl_twin_tidy((wanted & INKING_EXPERIMENTS) || view_shows_unit_loads(&session.view));
    gl_edits_tidy();
}

/* On X11 the size costs round trips, so a frame that only shows the same HUD may go without. */
static bool may_keep_size(const struct surface *surface) {
    int64_t most_age_ns = (session.view.mode == MODE_HIDDEN ? 500 : 50) * (int64_t)NS_PER_MS;
    bool is_x11 = surface->native.kind == NATIVE_XLIB || surface->native.kind == NATIVE_XCB;
    return is_x11 && !surface->keeps_contents && !surface->damage.app_asks_age &&
           !capture_is_pending() && !capture_live_experiments &&
           surface->refreshed_revision == session.revision &&
           real_time_ns() - surface->refreshed_ns < most_age_ns;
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
        capture_give_up("it presents a surface that is not current");
    }
    unsigned experiment_mask = capture_experiments();
    surface->is_held_up |= capture_recorded_experiments != NULL;
    take_recording(capture_collect(&session.captured));
    struct tally tally = tally_take();
    history_add(&surface->history, &tally, experiment_mask);
    metering_close_frame(surface);
    console_close_frame(&session, surface);
    polling_close_frame(&session, surface);

    session.looked_ns = real_time_ns();
    read_keys(surface);
    if (queue_peek(&session)) {
        refresh(surface);
    }
    run_commands_and_freezes();
    capture_release(&session.captured);
    picture_begin_frame();
    tidy_context();
}

/* Before vhud makes a call of its own. */
static void end_drawing(struct surface *surface) {
    metering_begin_present(surface);
    if (surface->sampler.phase != SAMPLER_IDLE) {
        sampler_before_present(&surface->sampler);
    }
    if (call_clock_is_on()) {
        pthread_mutex_lock(&lock);
        diagnosing_end_drawing(&session, surface);
        pthread_mutex_unlock(&lock);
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

static void before_present(struct surface *surface, bool ends_frame, bool is_seen) {
    int app_errno = errno;
    is_presenting = true;
    listening_pause();
    if (ends_frame) {
        end_drawing(surface);
    }
    damage_repair(surface);
    pthread_mutex_lock(&lock);
    if (!may_keep_size(surface)) {
        refresh(surface);
    }
    session.surface = surface;
    if (ends_frame) {
        close_frame(surface);
    }
    if ((is_seen || surface->is_single_buffered) && surface->history.added) {
        screen_draw_running(&session);
    }
    if (is_seen) {
        follow_vsync_experiment(surface);
    }
    if (ends_frame) {
        diagnosing_begin_present(&session, surface);
        metering_begin_swap(surface);
    }
    session.surface = NULL;
    pthread_mutex_unlock(&lock);
    errno = app_errno;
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
    journaling_end_frame(&session, surface);
    remote_publish_frame(surface, session.presented, true);
}

static void open_next_frame(struct surface *surface) {
    pthread_mutex_lock(&lock);
    diagnosing_end_present(&session, surface);
    log_frame(surface);
    if (session.is_quitting) {
        /* The lock stays taken, so that no other thread presents past the last frame. */
        ending_quit(&session);
    }
    const struct queued *waiting = queue_peek(&session);
    if (waiting && !waiting->frame && surface->route && surface->route->ops->request_frame) {
        surface->route->ops->request_frame(surface->route);
    }
    begin_frame();
    sampling_begin_frame(&session, surface);
    diagnosing_begin_frame(&session, surface);
    console_plan_audit(&session, surface);
    metering_begin_frame(&session, surface);
    pthread_mutex_unlock(&lock);
}

struct surface *session_before_swap(struct surface *surface) {
    if (!surface || is_presenting) {
        return NULL;
    }
    session_start();
    before_present(surface, frame_end == FRAME_END_SWAP, true);
    return surface;
}

bool session_after_swap(struct surface *surface, bool succeeded) {
    if (!surface) {
        return succeeded;
    }
    int app_errno = errno;
    damage_after_swap(surface, succeeded);
    if (frame_end == FRAME_END_SWAP) {
        metering_end_swap();
        open_next_frame(surface);
    }
    is_presenting = false;
    errno = app_errno;
    return succeeded;
}

enum frame_end session_frame_end(void) {
    return frame_end;
}

void session_end_frame(void) {
    if (is_presenting) {
        return;
    }
    int app_errno = errno;
    struct surface *surface = surface_current ? surface_current : surface_placeholder();
    before_present(surface, true, false);
    open_next_frame(surface);
    is_presenting = false;
    errno = app_errno;
}

void session_leave_context(void) {
    listening_pause();
    metering_leave_context();
}

bool session_may_draw(void) {
    return shows_hud || capture_is_pending();
}
