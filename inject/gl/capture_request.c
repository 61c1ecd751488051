#include "inject/gl/capture_request.h"

#include "base/guest.h"
#include "base/slow_path.h"
#include "frame_debugger/gl/capture/capture.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "inject/gl/damage.h"
#include "inject/gl/frame_ops.h"
#include "inject/input/display_lock.h"
#include "profiler/experiments.h"

#include <assert.h>

THREAD_LOCAL const unsigned *capture_request_experiments;

enum phase {
    PHASE_IDLE,
    PHASE_ARMED,
    PHASE_CAPTURING,
    PHASE_REFUSED,
    PHASE_HELD,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static _Atomic(enum phase) phase;
static size_t budget;
static bool frames_need_surface;
static unsigned experiments_at_start;
static uint64_t draws_at_start;
static struct error refusal;
static const struct gl_share_group *_Atomic held_group;

static atomic_bool any_thread_presents;
static THREAD_LOCAL bool presents;
static THREAD_LOCAL bool has_armed; /* as its current frame began */
static THREAD_LOCAL bool holds_frame;

static bool needs_every_call(enum phase some_phase) {
    return some_phase != PHASE_IDLE && some_phase != PHASE_REFUSED;
}

static void set_phase(enum phase next) {
    pthread_mutex_lock(&lock);
    slow_path_change(needs_every_call(phase), needs_every_call(next));
    phase = next;
    pthread_cond_broadcast(&released);
    pthread_mutex_unlock(&lock);
}

bool capture_request_is_pending(void) {
    return phase == PHASE_ARMED || phase == PHASE_CAPTURING;
}

void capture_request_arm(size_t budget_bytes, bool needs_surface) {
    has_armed = true;
    if (phase == PHASE_IDLE) {
        budget = budget_bytes;
        frames_need_surface = needs_surface;
        set_phase(PHASE_ARMED);
    }
}

static struct window_config current_window(void) {
    if (!gl_surface_current) {
        return (struct window_config){0};
    }
    gl_surface_current->window_system->refresh(gl_surface_current);
    return (struct window_config){gl_surface_current->base.width, gl_surface_current->base.height,
                                  gl_surface_current->is_srgb,
                                  damage_keeps_pixels(gl_surface_current)};
}

static void start_if_due(void) {
    enum phase armed = PHASE_ARMED;
    /* A loader thread's frame would never end, and one that has drawn already would lack draws. */
    if (phase != PHASE_ARMED || gl_hazards(GL_HAZARDS_OF_ANY_CALL) ||
        (!gl_surface_current && frames_need_surface && !presents) ||
        (any_thread_presents && !presents) || tally_has_draws() ||
        !atomic_compare_exchange_strong(&phase, &armed, PHASE_CAPTURING)) {
        return;
    }
    experiments_at_start = experiment_mask_effective();
    draws_at_start = tally_of_this_thread(TALLY_DRAWS);
    capture_request_experiments = &experiments_at_start;
    struct window_config window = current_window();
    capture_start(gl_surface_current, &window, budget);
}

static bool must_wait(void) {
    return phase == PHASE_HELD && !holds_frame && gl_current &&
           gl_current->share_group == held_group;
}

static void wait_for_release(void) {
    display_lock_suspend();
    pthread_mutex_lock(&lock);
    while (must_wait()) {
        pthread_cond_wait(&released, &lock);
    }
    pthread_mutex_unlock(&lock);
    display_lock_resume();
}

void capture_request_before_call(void) {
    start_if_due();
    /* Another freeze may have begun while it waited for its display. */
    while (must_wait()) {
        wait_for_release();
    }
}

static void capture_the_switch(void *unused) {
    (void)unused;
    struct window_config window = current_window();
    capture_switch(gl_surface_current, &window);
}

void capture_request_after_switch(void) {
    if (capture_request_experiments) {
        guest_run(capture_the_switch, NULL);
    }
}

void capture_request_give_up(const char *reason) {
    if (!capture_request_experiments) {
        return;
    }
    bool can_start_over = capture_is_empty();
    capture_abandon("%s", reason);
    capture_finish(&(struct window_config){0}, &refusal);
    capture_request_experiments = NULL;
    set_phase(can_start_over ? PHASE_ARMED : PHASE_REFUSED);
}

void capture_request_cancel(void) {
    capture_request_give_up("vhud has ended");
    if (phase == PHASE_ARMED || phase == PHASE_REFUSED) {
        set_phase(PHASE_IDLE);
    }
}

static enum capture_outcome finish_capture(struct capture_report *report) {
    struct window_config window = current_window();
    /* First, so that other threads change nothing while the frame's end is saved. */
    holds_frame = true;
    held_group = gl_current ? gl_current->share_group : NULL;
    set_phase(PHASE_HELD);
    report->frame = capture_finish(&window, &report->refusal);
    capture_request_experiments = NULL;
    if (!report->frame) {
        holds_frame = false;
        set_phase(PHASE_IDLE);
        return CAPTURE_REFUSED;
    }
    report->frame->ops = &gl_frame_ops;
    report->frame->experiments = experiments_at_start | ALTER_AS_CAPTURED;
    return CAPTURE_DONE;
}

static enum capture_outcome collect(struct capture_report *report) {
    presents = true;
    any_thread_presents = true;
    bool was_due_here = has_armed;
    has_armed = false;
    /* A frame may have no GL call at all. */
    start_if_due();
    if (capture_request_experiments) {
        return finish_capture(report);
    }
    if (phase == PHASE_ARMED && was_due_here) {
        error_format(&refusal, "it is drawn without its surface being current");
    } else if (phase != PHASE_REFUSED) {
        return CAPTURE_PENDING;
    }
    report->refusal = refusal;
    set_phase(PHASE_IDLE);
    return CAPTURE_REFUSED;
}

void capture_request_collect(struct capture_report *report) {
    report->outcome = collect(report);
}

void capture_request_check_draws(const struct capture_report *report, uint64_t counted) {
    uint64_t captured = tally_of_this_thread(TALLY_DRAWS) - draws_at_start;
    if (report->outcome == CAPTURE_DONE && counted > captured) {
        struct frame_caveats *caveats = &report->frame->summary.caveats;
        caveats->left_out_draws = counted - captured;
        text_format(caveats->left_out, sizeof caveats->left_out, "%llu draw%s of other threads",
                    (unsigned long long)caveats->left_out_draws,
                    caveats->left_out_draws == 1 ? "" : "s");
    }
}

void capture_request_release(struct captured_frame *frame) {
    assert(holds_frame);
    frame->ops->destroy(frame);
    holds_frame = false;
    set_phase(PHASE_IDLE);
}
