#include "inject/session/session.h"

#include "base/guest.h"
#include "base/own_time.h"
#include "inject/api/experiment_mask.h"
#include "inject/process/quitting.h"
#include "inject/session/commands/commands.h"
#include "inject/session/ending.h"
#include "inject/session/idle.h"
#include "inject/session/parts/console.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/events.h"
#include "inject/session/parts/experimenting.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/meter.h"
#include "inject/session/parts/overlay.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/sampling.h"
#include "inject/session/parts/screen.h"
#include "inject/session/parts/script.h"
#include "inject/session/parts/speed.h"
#include "inject/session/starting.h"
#include "profiler/hitch/slow_calls.h"
#include "profiler/hitch/watchdog.h"

#include <assert.h>

struct frame {
    struct surface *surface;            /* NULL for the first frame's plan */
    bool is_shown;                      /* a person will see it */
    bool (*driver_present)(void *data); /* NULL where it ends without one */
    void *data;
    bool has_presented;
    bool is_collected;
    bool passes_through; /* the session has ended, or has no memory for the surface */
    bool must_exit;
    int exit_status;
};

static THREAD_LOCAL bool is_presenting;

/* The commands for the new frame come first, since they decide most of its plan. */
static void plan(struct frame *frame) {
    struct surface *surface = frame->surface;
    if (surface) {
        keys_request_frame(surface);
        recording_follow_range();
    }
    script_queue_commands();
    remote_queue_commands();
    if (queue_peek()) {
        struct own_span span = own_time_begin(DISTURBED_BY_COMMAND);
        commands_run();
        own_time_end(span);
    }

    struct frame_plan next = {0};
    frame_capture_plan(&next);
    screen_plan(&next);
    console_plan(surface, &next);
    remote_publish_status();
    if (surface) {
        sampling_plan(surface, &next);
        meter_plan(surface, &next);
        diagnosing_plan(surface, &next);
    }
    experimenting_plan(&next);
    if (surface) {
        meter_begin_frame(surface, &next);
    }
    (surface ? surface->api : present_api())->begin_frame(surface, &next);
}

/* Without the lock, whose wait would otherwise be timed as the app's. */
static void end_drawing(struct frame *frame) {
    struct surface *surface = frame->surface;
    if (session_has_ended()) {
        return;
    }
    surface->api->end_drawing(surface);
    if (diagnosing_is_on() && session_lock()) {
        diagnosing_end_drawing(surface);
        session_unlock();
    }
}

static void enter(struct frame *frame) {
    present_enter(frame->surface);
    screen_update_surface(frame->surface);
}

static void collect(struct frame *frame) {
    struct surface *surface = frame->surface;
    enter(frame);
    starting_note_frame();
    present_number_surface(surface);
    struct report_request request = meter_request_report(surface);
    surface->api->collect(surface, &request, &surface->report);
    frame_capture_collect(&surface->report);
    meter_collect(surface);
    console_collect(surface);
    freeze_condition_judge(surface);
    frame->is_collected = true;
}

static void run_commands(struct frame *frame) {
    struct surface *surface = frame->surface;
    keys_poll_window(surface);
    events_take(surface);
    /* A diagnosis holds the queue up, and reading the size would change what it measures. */
    if (queue_peek() && !diagnosing_times_calls(surface)) {
        struct own_span span = own_time_begin(DISTURBED_BY_COMMAND);
        surface->ops->update(surface, 0);
        commands_run_until_resumed();
        own_time_end(span);
    }
    frame_capture_release(surface->api);
    idle_note_frame();
}

static void draw_hud(struct frame *frame) {
    struct surface *surface = frame->surface;
    if (frame->is_shown && surface->history.added) {
        screen_draw_running(surface);
    }
    if (frame->driver_present) {
        bool is_off = experiment_mask_effective() & EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
        surface->ops->set_vsync_off(surface, is_off);
    }
    present_leave();
}

/* The driver's present runs on the app's own stack, with no lock held. */
static void present(struct frame *frame) {
    quitting_pause_thread();
    if (frame->driver_present) {
        time_account_enter(PART_PRESENT);
        frame->has_presented = frame->driver_present(frame->data);
        time_account_enter(PART_HUD);
    }
}

static void end_present(struct frame *frame) {
    if (!frame->driver_present) {
        return;
    }
    frame->surface->ops->end_present(frame->surface, frame->has_presented);
    if (frame->is_collected) {
        frame->surface->api->discard_counts();
    }
}

static void publish(struct frame *frame) {
    struct surface *surface = frame->surface;
    uint64_t number = present_count_frame();
    struct frame_duration time = frame_clock_end_frame(&surface->clock);
    speed_note_frame(time.frame_ms);
    sampling_publish(surface, time);
    meter_publish(surface, number, &time);
    freeze_condition_publish(surface, &time);
    diagnosing_publish(surface, &time);
    recording_add_frame(surface, meter_record(surface));
    meter_publish_status(surface, number, true);
    if (quit_is_requested()) {
        /* NVIDIA's driver frees the targets of queued draws at an exit, and the GPU faults. */
        surface->api->wait_idle();
        frame->must_exit = true;
        frame->exit_status = ending_quit();
    }
}

static bool create_parts(struct surface *surface) {
    surface->meter = surface->meter ? surface->meter : meter_create();
    surface->overlay = surface->overlay ? surface->overlay : overlay_create();
    surface->console = surface->console ? surface->console : console_create();
    return surface->meter && surface->overlay && surface->console;
}

void session_forget_surface(struct surface *surface) {
    if (surface->input) {
        surface->input->ops->close(surface->input);
    }
    sampler_stop(&surface->sampler);
    console_destroy(surface->console);
    overlay_destroy(surface->overlay);
    meter_destroy(surface->meter);
    history_finish(&surface->history);
    ARRAY_FINISH(&surface->report.functions.rows);
}

typedef void phase(struct frame *frame);

struct phases {
    struct frame *frame;
    phase *unlocked;  /* comes first; may be NULL */
    phase *locked[4]; /* up to a NULL, with no other thread's in between */
};

static void run_phases(void *data) {
    const struct phases *phases = data;
    struct frame *frame = phases->frame;
    if (phases->unlocked) {
        phases->unlocked(frame);
    }
    if (!phases->locked[0] || frame->passes_through) {
        return;
    }
    if (!session_lock()) {
        frame->passes_through = true;
        frame->surface->api->abandon_frame(frame->surface);
        return;
    }
    frame->passes_through = !create_parts(frame->surface);
    for (size_t i = 0; phases->locked[i] && !frame->passes_through && !session_has_ended(); i++) {
        phases->locked[i](frame);
    }
    session_unlock();
}

#define RUN_PHASES(...) guest_run(run_phases, &(struct phases){__VA_ARGS__})

/* Returns the part to go back to. A signal handler may have jumped out of a wait. */
static enum frame_part begin_presenting(void) {
    is_presenting = true;
    slow_calls_begin_present();
    watchdog_begin_wait(false);
    enum frame_part before = time_account_enter(PART_HUD);
    return before == PART_BLOCKED || before == PART_IDLE ? PART_APP : before;
}

static void end_presenting(enum frame_part before) {
    time_account_enter(before);
    watchdog_end_wait(false);
    slow_calls_end_present();
    is_presenting = false;
}

/* The app has drawn this frame by the last call's plan, and draws the next by this call's. */
static void run_frame(struct frame *frame) {
    enum frame_part before = begin_presenting();
    RUN_PHASES(frame, .unlocked = end_drawing, .locked = {collect, run_commands, draw_hud});
    present(frame);
    RUN_PHASES(frame, .unlocked = end_present, .locked = {publish, plan});
    end_presenting(before);
    /* The app's exit handlers get its own stack and floating-point state. */
    if (frame->must_exit) {
        quitting_exit(frame->exit_status);
    }
}

/* Where something else ends the frames, a present only shows the HUD. */
static void show_frame(struct frame *frame) {
    enum frame_part before = begin_presenting();
    RUN_PHASES(frame, .locked = {enter, draw_hud});
    present(frame);
    RUN_PHASES(frame, .unlocked = end_present);
    end_presenting(before);
}

bool session_present(struct surface *surface, bool (*driver_present)(void *data), void *data) {
    assert(!is_presenting);
    session_start(surface->api);
    struct frame frame = {surface, true, driver_present, data};
    if (session_frame_end() == FRAME_END_SWAP) {
        run_frame(&frame);
    } else {
        show_frame(&frame);
    }
    return frame.has_presented;
}

void session_end_frame(struct surface *surface, bool is_shown) {
    assert(!is_presenting && session_frame_end() != FRAME_END_SWAP);
    run_frame(&(struct frame){surface, is_shown});
}

static void start(void *api) {
    if (!session_lock()) {
        return;
    }
    if (!process_has_started()) {
        starting_begin(api);
        plan(&(struct frame){0});
    }
    session_unlock();
}

void session_start(const struct api_ops *api) {
    static atomic_bool has_returned;
    if (!has_returned) {
        guest_run(start, (void *)api);
        has_returned = true;
    }
}

enum frame_end session_frame_end(void) {
    return process_has_started() ? process_options()->frame_end : FRAME_END_SWAP;
}

const struct settings *session_settings(void) {
    return process_has_started() ? process_settings() : NULL;
}

bool session_is_presenting(void) {
    return is_presenting;
}

static void run_requests(void *unused) {
    (void)unused;
    if (is_presenting || !session_try_lock()) {
        return;
    }
    if (process_has_started()) {
        remote_queue_commands();
        commands_run();
    }
    session_unlock();
}

void session_run_requests(void) {
    guest_run(run_requests, NULL);
}

void session_wait_for_others(void) {
    if (!is_presenting && !session_is_locked() && session_lock()) {
        session_unlock();
    }
}

static void step_back(void *unused) {
    (void)unused;
    if (is_presenting || !session_lock()) {
        return;
    }
    ending_step_back();
    session_unlock();
    if (present_api()) {
        present_api()->abandon_frame(NULL);
    }
}

void session_step_back(void) {
    guest_run(step_back, NULL);
}
