#include "inject/gl/capture_request.h"

#include "base/guest.h"
#include "base/own_time.h"
#include "base/slow_path.h"
#include "frame_debugger/gl/capture/capture.h"
#include "gl/hazards.h"
#include "gl/names.h"
#include "inject/gl/capture_omissions.h"
#include "inject/gl/capture_turn.h"
#include "inject/gl/damage.h"
#include "inject/gl/frame_ops.h"
#include "inject/input/display_lock.h"
#include "profiler/experiments.h"

#include <assert.h>

enum {
    /* After so many, the workers are taken to be the cause even if nothing points at one. */
    REFUSALS_WITH_WORKERS = 2
};

THREAD_LOCAL const unsigned *capture_request_experiments;

enum phase {
    PHASE_IDLE,
    PHASE_CAPTURING,
    PHASE_REFUSED,
    PHASE_HELD,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static _Atomic(enum phase) phase;
static atomic_uint serial; /* of the latest capture, from 1 */

/*
 * Workers may begin a frame while the one before is still being presented, so their capture gets a
 * head start. It is due, and can get its presenter, only once a plan asks for it.
 */
static atomic_bool is_due;
static atomic_bool has_presenter;
static _Atomic(const void *) presenters_group;
static _Atomic(const char *) spoiled_by;
static atomic_bool any_thread_presents;
static atomic_size_t budget_bytes;
static atomic_bool frames_need_surface;
static atomic_bool has_changed_pixels; /* since the last plan */
static _Atomic(const void *) planners_group;

/* Under the session's lock */
static bool wants_head_start;

/* Under the turn, or while the frame is held */
static unsigned experiments_at_start;
static uint64_t captured_draws;
static struct error refusal;
static int refusals;

static THREAD_LOCAL bool presents;
static THREAD_LOCAL bool has_armed; /* as its current frame began */
static THREAD_LOCAL bool holds_frame;
static THREAD_LOCAL unsigned worked_for; /* a serial */
static THREAD_LOCAL uint64_t draws_before_call;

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
    return phase == PHASE_CAPTURING && is_due;
}

void capture_request_spoil(const char *reason) {
    spoiled_by = reason;
}

/* Nobody waits for the sake of a frame that is spoiled. */
static bool take_turn(void) {
    bool waits = phase != PHASE_CAPTURING || !spoiled_by;
    bool is_taken = capture_turn_take(waits);
    if (!is_taken && waits) {
        capture_request_spoil("one of its threads stays inside a GL call for seconds");
    }
    return is_taken;
}

static struct capture_surface current_surface(bool needs_config) {
    struct gl_surface *surface = gl_surface_current;
    if (!surface || !needs_config) {
        return (struct capture_surface){surface};
    }
    surface->window_system->refresh(surface);
    return (struct capture_surface){surface,
                                    {surface->base.width, surface->base.height, surface->is_srgb,
                                     damage_keeps_pixels(surface)}};
}

static void start(bool is_asked_for) {
    assert(capture_turn_is_mine());
    is_due = is_asked_for;
    has_presenter = false;
    presenters_group = gl_current ? gl_current->share_group : planners_group;
    spoiled_by = NULL;
    captured_draws = 0;
    capture_start(current_surface, budget_bytes);
    set_phase(PHASE_CAPTURING);
    /* Last, or a thread that the frame before held would find itself free of both. */
    serial++;
}

/* The caller sets the next phase. */
static void discard(const char *reason) {
    assert(capture_turn_is_mine());
    capture_discard(reason);
    capture_request_experiments = NULL;
}

static void forget_refusals(void) {
    refusals = 0;
    capture_omissions_clear();
}

static void drop(const char *reason) {
    discard(reason);
    set_phase(PHASE_IDLE);
}

/* Workers are asked about last, since they draw on until the capture has begun. */
static bool start_in_time(bool may_wait) {
    start(true);
    if (!may_wait || !tally_workers_have_draws()) {
        return true;
    }
    drop("its workers have begun without it");
    wants_head_start = true;
    return false;
}

static void take_limits(const struct frame_plan *plan) {
    budget_bytes = plan->capture_budget_bytes;
    frames_need_surface = plan->capture_needs_surface;
    wants_head_start = plan->captures_next;
}

void capture_request_plan(const struct frame_plan *plan) {
    take_limits(plan);
    atomic_store_explicit(&has_changed_pixels, false, memory_order_relaxed);
    atomic_store_explicit(&planners_group, gl_current ? gl_current->share_group : NULL,
                          memory_order_relaxed);
    bool is_unwanted = !plan->captures && phase == PHASE_CAPTURING && !is_due;
    if ((!plan->captures && !is_unwanted) || !take_turn()) {
        return;
    }
    if (is_unwanted) {
        forget_refusals();
        drop("no command needs it");
    }
    has_armed = plan->captures && (phase != PHASE_IDLE || start_in_time(plan->capture_may_wait));
    is_due = has_armed;
    capture_turn_give(false);
}

void capture_request_note_pixels(void) {
    atomic_store_explicit(&has_changed_pixels, true, memory_order_relaxed);
}

/* A thread that has drawn will not become the presenter, so only its clears need asking about. */
void capture_request_change_plan(const struct frame_plan *plan) {
    take_limits(plan);
    if (!capture_turn_take(false)) {
        return;
    }
    if (plan->captures && phase == PHASE_IDLE) {
        start_in_time(true);
    }
    if (phase == PHASE_CAPTURING && !has_presenter && capture_is_empty()) {
        is_due = plan->captures;
        if (!plan->captures || has_changed_pixels) {
            drop(plan->captures ? "the app has begun without it" : "no command needs it");
        }
    }
    if (!plan->captures) {
        forget_refusals();
    }
    capture_turn_give(false);
}

/* A loader thread's frame would never end, and one that has drawn already would lack draws. */
static bool may_become_presenter(void) {
    return is_due && !has_presenter && !gl_hazards(GL_HAZARDS_OF_ANY_CALL) &&
           (gl_surface_current || !frames_need_surface || presents) &&
           (presents || !any_thread_presents) && !tally_has_draws();
}

static void become_presenter_if_due(void) {
    if (phase == PHASE_CAPTURING && may_become_presenter()) {
        has_presenter = true;
        presenters_group = gl_current->share_group;
        experiments_at_start = experiment_mask_effective();
        capture_request_experiments = &experiments_at_start;
    }
}

static bool is_in_frame(const struct gl_share_group *group) {
    return group->captured_in == serial;
}

/* Until the first present, nothing tells a worker from the thread that will present. */
static bool is_worker(void) {
    return !presents && (has_presenter || any_thread_presents) &&
           (worked_for == serial || tally_thread_works_for(presenters_group));
}

static bool shares_with_frame(void) {
    return gl_current->share_group == presenters_group || is_in_frame(gl_current->share_group);
}

static bool needs_turn(enum gl_id id) {
    if (capture_request_is_on_this_thread() || may_become_presenter()) {
        return true;
    }
    if (!is_worker()) {
        return shares_with_frame() && capture_may_write_image(id);
    }
    if (capture_omissions_take_call(gl_current->number, id)) {
        return false;
    }
    /* Asking GL something does not make a context part of the frame. */
    return gl_current->captured_in == serial ||
           (gl_commands[id].kind != GL_CLASS_GETTER && !gl_hazards(GL_HAZARDS_OF_ANY_CALL));
}

static void enter(bool as_worker) {
    capture_enter(as_worker, spoiled_by);
    gl_current->captured_in = serial;
    gl_current->share_group->captured_in = serial;
    draws_before_call = tally_of_this_thread(TALLY_DRAWS);
}

/* False for a call that the frame does not take. */
static bool enter_call(enum gl_id id) {
    become_presenter_if_due();
    if (capture_request_is_on_this_thread()) {
        gl_current->borrowed_by = serial;
        enter(false);
        return true;
    }
    if (!is_worker()) {
        capture_note_foreign_call(id);
        return false;
    }
    struct error why_not;
    if (gl_current->captured_in != serial && !capture_admit_worker(&why_not)) {
        if (!capture_omissions_add(gl_current->number, why_not.text)) {
            capture_request_spoil("too many of its contexts cannot be replayed");
        }
        capture_omissions_take_call(gl_current->number, id);
        return false;
    }
    worked_for = serial;
    enter(true);
    return true;
}

static bool is_held_by_another(const atomic_uint *captured_in) {
    return phase == PHASE_HELD && !holds_frame && *captured_in == serial;
}

static void wait_while_held(const atomic_uint *captured_in) {
    /* Another freeze may have begun while it waited for its display. */
    while (is_held_by_another(captured_in)) {
        display_lock_suspend();
        pthread_mutex_lock(&lock);
        while (is_held_by_another(captured_in)) {
            pthread_cond_wait(&released, &lock);
        }
        pthread_mutex_unlock(&lock);
        display_lock_resume();
    }
}

bool capture_request_begin_call(enum gl_id id) {
    if (!gl_current || capture_turn_is_mine()) {
        return false;
    }
    const atomic_uint *captured_in = &gl_current->share_group->captured_in;
    for (;;) {
        enum phase seen = phase;
        if (seen == PHASE_CAPTURING && needs_turn(id) && take_turn()) {
            if (phase == PHASE_CAPTURING && enter_call(id)) {
                return true;
            }
            capture_turn_give(false);
        }
        if (!is_held_by_another(captured_in) && phase == seen) {
            return false;
        }
        wait_while_held(captured_in);
    }
}

void capture_request_end_call(enum gl_id id) {
    captured_draws += tally_of_this_thread(TALLY_DRAWS) - draws_before_call;
    capture_leave(id);
    /* The calls from glBegin to glEnd are one event. */
    capture_turn_give(gl_current && gl_current->legacy_draw.is_open);
}

bool capture_request_begin_bind(const struct gl_context *context) {
    if (!context || capture_request_is_on_this_thread()) {
        return false;
    }
    for (;;) {
        if (phase == PHASE_CAPTURING && context->borrowed_by == serial && take_turn()) {
            if (phase == PHASE_CAPTURING) {
                return true;
            }
            capture_turn_give(false);
        }
        if (!is_held_by_another(&context->borrowed_by)) {
            return false;
        }
        wait_while_held(&context->borrowed_by);
    }
}

void capture_request_end_bind(void) {
    capture_turn_give(false);
}

void capture_request_note_sparing(unsigned sparing) {
    if (phase != PHASE_CAPTURING || !gl_current || gl_current->captured_in != serial ||
        !take_turn()) {
        return;
    }
    if (phase == PHASE_CAPTURING) {
        capture_note_sparing(sparing);
    }
    capture_turn_give(false);
}

void capture_request_give_up(const char *reason) {
    if (!capture_request_is_on_this_thread()) {
        return;
    }
    if (!take_turn()) {
        capture_request_spoil(reason);
        return;
    }
    bool can_start_over = capture_is_empty();
    discard(reason);
    if (can_start_over) {
        start(true);
    } else {
        error_format(&refusal, "%s", reason);
        set_phase(PHASE_REFUSED);
    }
    capture_turn_give(false);
}

/* Only a thread of the app's with a context can delete what a capture has made. */
void capture_request_cancel(void) {
    const char *reason = "vhud has ended";
    capture_request_spoil(reason);
    if ((phase != PHASE_CAPTURING && phase != PHASE_REFUSED) || !capture_turn_take(true)) {
        return;
    }
    if (phase == PHASE_CAPTURING && (capture_request_is_on_this_thread() ||
                                     (!has_presenter && (gl_current || capture_is_empty())))) {
        drop(reason);
    } else if (phase == PHASE_REFUSED) {
        set_phase(PHASE_IDLE);
    }
    capture_turn_give(false);
}

/* The next try goes without it, since a frame that lacks a worker is better than none. */
static void blame_worker(struct capture_suspect suspect, const struct error *reason) {
    if (suspect.context && (suspect.is_cause || refusals >= REFUSALS_WITH_WORKERS)) {
        capture_omissions_add(suspect.context, reason->text);
    }
}

static enum capture_outcome finish_capture(struct capture_report *report) {
    if (gl_current) {
        gl_current->borrowed_by = serial;
        gl_current->share_group->captured_in = serial;
    }
    /* First, so that other threads change nothing while the frame's end is saved. */
    holds_frame = true;
    set_phase(PHASE_HELD);
    capture_turn_give(false);
    struct capture_suspect suspect;
    report->frame = capture_finish(spoiled_by, &suspect, &report->refusal);
    capture_request_experiments = NULL;
    if (report->frame) {
        report->frame->ops = &gl_frame_ops;
        report->frame->experiments = experiments_at_start | ALTER_AS_CAPTURED;
        return CAPTURE_DONE;
    }
    refusals++;
    blame_worker(suspect, &report->refusal);
    return CAPTURE_REFUSED;
}

/* Gives the turn up. */
static enum capture_outcome collect_in_turn(struct capture_report *report, bool was_due_here) {
    /* A frame may have no GL call at all. */
    become_presenter_if_due();
    if (capture_request_is_on_this_thread()) {
        return finish_capture(report);
    }
    enum capture_outcome outcome = CAPTURE_PENDING;
    if (phase == PHASE_REFUSED) {
        report->refusal = refusal;
        outcome = CAPTURE_REFUSED;
        set_phase(PHASE_IDLE);
    } else if (phase == PHASE_CAPTURING && !has_presenter && was_due_here) {
        error_format(&report->refusal, "it is drawn without its surface being current");
        outcome = CAPTURE_REFUSED;
        drop(report->refusal.text);
    } else if (phase == PHASE_CAPTURING && !has_presenter) {
        /* What the workers did is counted towards the frame that ends here. */
        discard("another frame has ended first");
        start(is_due);
    } else if (phase == PHASE_CAPTURING && worked_for == serial) {
        capture_request_spoil("a thread that works for it presents a frame of its own");
    }
    capture_turn_give(false);
    return outcome;
}

void capture_request_collect(struct capture_report *report) {
    presents = true;
    any_thread_presents = true;
    bool was_due_here = has_armed;
    has_armed = false;
    report->outcome = CAPTURE_PENDING;
    if (phase != PHASE_IDLE && take_turn()) {
        report->outcome = collect_in_turn(report, was_due_here);
    } else if (phase != PHASE_IDLE && capture_request_is_on_this_thread()) {
        /* It is finished at a later present, once the other thread's call has returned. */
        report->outcome = CAPTURE_REFUSED;
        error_format(&report->refusal, "%s", spoiled_by);
    }
    /* The turn lasts until the draws are counted, so that each is in both or in neither. */
    if (phase == PHASE_IDLE && (wants_head_start || report->outcome == CAPTURE_REFUSED) &&
        take_turn()) {
        start(false);
    }
}

static void end_hold(bool starts_next) {
    holds_frame = false;
    if (starts_next && take_turn()) {
        start(false);
        capture_turn_give(false);
    } else {
        set_phase(PHASE_IDLE);
    }
}

void capture_request_end_frame(const struct capture_report *report, uint64_t counted_draws) {
    if (report->outcome == CAPTURE_DONE) {
        capture_omissions_describe(counted_draws - MIN_OF(captured_draws, counted_draws),
                                   &report->frame->summary.caveats);
        forget_refusals();
    } else if (holds_frame) {
        end_hold(true);
    } else if (capture_turn_is_mine()) {
        capture_turn_give(false);
    }
}

void capture_request_release(struct captured_frame *frame) {
    assert(holds_frame);
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    frame->ops->destroy(frame);
    own_time_end(span);
    end_hold(wants_head_start);
}
