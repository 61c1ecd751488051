#include "inject/session/parts/diagnosing.h"

#include "base/own_time.h"
#include "base/real_time.h"
#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/input/keyboard.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_loop.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/lease.h"
#include "inject/session/parts/naming.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "profiler/live/diagnosis.h"
#include "profiler/live/run_queue.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_IDLE_MS = 2000,
    MAX_FOREIGN_CAPTURES = 16,
};

static _Atomic(enum diagnosis_state) state;
static struct verdict verdict;

static struct running {
    struct diagnosis *diagnosis;
    unsigned surface;                  /* its number */
    struct run_queue_totals run_queue; /* as the watch began */
    char label[64];
    int64_t last_frame_ns; /* of those that it could use; 0 before the first */
    unsigned foreign_captures;

    /* The frame under way */
    bool is_in_trial;
    double drain_ms;
} running;

enum diagnosis_state diagnosing_state(void) {
    return state;
}

static bool is_at(enum diagnosis_stage stage) {
    return diagnosing_is_on() && diagnosis_stage(running.diagnosis) == stage;
}

void diagnosing_start(struct surface *surface) {
    assert(state == DIAGNOSIS_NONE);
    running = (struct running){
        diagnosis_create(surface->native.is_window, surface->ops->swap_interval(surface)),
        surface->number, run_queue_read()};
    state = running.diagnosis ? DIAGNOSIS_RUNNING : DIAGNOSIS_NO_MEMORY;
    keyboard_set_cancellable(running.diagnosis != NULL);
}

/* The command is reported a frame later, so that those after it get a frame as the app drew it. */
static void stop(enum diagnosis_state outcome) {
    if (outcome == DIAGNOSIS_DONE) {
        diagnosis_conclude(running.diagnosis, &verdict);
        verdict.frame = present_frame_count();
    }
    free(running.diagnosis);
    running = (struct running){0};
    state = outcome;
    experiment_mask_end_override();
    keyboard_set_cancellable(false);
    hud_state_set_task((struct hud_task){0});
    hud_state_invalidate();
}

enum diagnosis_state diagnosing_take_outcome(void) {
    assert(!diagnosing_is_on());
    return atomic_exchange(&state, DIAGNOSIS_NONE);
}

void diagnosing_abandon(void) {
    if (diagnosing_is_on()) {
        stop(DIAGNOSIS_CANCELLED);
    }
}

const struct verdict *diagnosing_verdict(void) {
    return verdict.frame ? &verdict : NULL;
}

unsigned diagnosing_expected_experiments(void) {
    return is_at(STAGE_ABLATIONS) ? ~0U : 0;
}

bool diagnosing_times_calls(const struct surface *surface) {
    return running.is_in_trial && running.surface == surface->number;
}

/* The replay */

bool diagnosing_needs_capture(void) {
    return is_at(STAGE_REPLAY);
}

static double take_replay_step(void *passes) {
    passes_run_next(passes);
    return passes_progress(passes);
}

static void replay_frozen_frame(const struct captured_frame *frame) {
    const struct frame_summary *summary = &frame->summary;
    enum profile_depth depth = diagnosis_depth(running.diagnosis, summary->draws.count);
    if (depth >= PROFILE_TIMES && !naming_wait_for_file()) {
        stop(DIAGNOSIS_CANCELLED);
        return;
    }
    struct error error = {"vhud is out of memory"};
    struct profile *profile = profile_create(summary->number, summary->draws.count);
    struct passes *passes = !profile ? NULL
                                     : passes_create(present_api()->replay, frame, profile,
                                                     process_settings()->timer, depth, &error);
    bool is_cancelled =
        passes && !freeze_loop_work("diagnosing: replaying a frame", take_replay_step, passes);
    if (passes) {
        passes_destroy(passes);
    }
    if (is_cancelled) {
        stop(DIAGNOSIS_CANCELLED);
    } else if (passes && profile_rank(profile, STATE_CRITERIA)) {
        diagnosis_add_replay(running.diagnosis, profile, summary);
    } else {
        diagnosis_forgo_replay(running.diagnosis, error.text);
    }
    profile_destroy(profile);
}

void diagnosing_replay(void) {
    assert(diagnosing_needs_capture() && !freeze_is_on());
    const struct captured_frame *frame = frame_capture_frame();
    struct error why;
    if (!present_api()->replay) {
        error_format(&why, "vhud cannot replay %s", present_api()->name);
    } else if (!frame && frame_capture_failure()) {
        error_format(&why, "%s", frame_capture_failure());
        frame_capture_forget_failure();
    } else if (!frame) {
        return;
    } else if (present_surface()->number != running.surface) {
        if (++running.foreign_captures < MAX_FOREIGN_CAPTURES) {
            return;
        }
        error_format(&why, "only other windows' frames were captured");
    } else if (caveats_is_partial(&frame->summary.caveats)) {
        error_format(&why, "a capture leaves out %s", frame->summary.caveats.left_out);
    } else {
        lease_note_freeze(0);
        freeze_begin();
        while (is_at(STAGE_REPLAY)) {
            replay_frozen_frame(frame);
        }
        freeze_end();
        keyboard_set_cancellable(diagnosing_is_on());
        running.last_frame_ns = real_time_ns();
        return;
    }
    diagnosis_forgo_replay(running.diagnosis, why.text);
}

/* The running app's frames */

void diagnosing_plan(const struct surface *surface, struct frame_plan *plan) {
    if (!diagnosing_is_on()) {
        return;
    }
    bool has_trial = !is_at(STAGE_REPLAY) && !is_at(STAGE_DONE);
    plan->times_calls |= has_trial;
    if (running.surface != surface->number) {
        return;
    }
    struct trial_type type =
        has_trial ? diagnosis_trial(running.diagnosis).type : (struct trial_type){"capturing"};
    experiment_mask_override(type.experiments);
    text_format(running.label, sizeof running.label, "diagnosing: %s", type.name);
    hud_state_set_task((struct hud_task){running.label, diagnosis_progress(running.diagnosis)});
    plan->reports_call_times = has_trial;
    plan->times_each_function = has_trial;
    running.is_in_trial = has_trial;
    running.drain_ms = 0;
}

/* A sleep may overshoot by a millisecond, which a short delay cannot afford. */
static void delay(double ms) {
    const int64_t spin_ns = 3 * NS_PER_MS / 2;
    struct own_span span = own_time_begin(DISTURBED_BY_DIAGNOSIS);
    int64_t end_ns = real_time_ns() + (int64_t)(ms * NS_PER_MS);
    for (int64_t left_ns; (left_ns = end_ns - real_time_ns()) > 0;) {
        if (left_ns > spin_ns) {
            struct timespec length = ns_to_timespec(left_ns - spin_ns);
            nanosleep(&length, NULL);
        }
    }
    own_time_end(span);
}

void diagnosing_end_drawing(const struct surface *surface) {
    if (!diagnosing_times_calls(surface)) {
        return;
    }
    struct trial trial = diagnosis_trial(running.diagnosis);
    if (trial.type.drains) {
        running.drain_ms = surface->api->wait_idle();
    }
    if (trial.delay_ms > 0) {
        delay(trial.delay_ms);
    }
}

static void add_frame(const struct surface *surface, const struct frame_duration *time) {
    const struct frame_report *report = &surface->report;
    struct watched_frame frame =
        watch_frame(time, &report->functions, (double)report->tally.counts[TALLY_DRAWS]);
    frame.of[WATCHED_DRAIN] = running.drain_ms;
    /* The first ablation alters nothing, and goes on until the draws to spare are known. */
    if (!is_at(STAGE_ABLATIONS) || report->knows_persistence) {
        diagnosis_add_frame(running.diagnosis, &frame, &report->functions,
                            (struct unaltered_draws){report->spared_draws, report->unflattened});
    }
    if (is_at(STAGE_REPLAY)) {
        diagnosis_stretch_workers(running.diagnosis,
                                  run_queue_stretch(running.run_queue, run_queue_read()));
    }
}

void diagnosing_publish(const struct surface *surface, const struct frame_duration *time) {
    if (!diagnosing_is_on()) {
        return;
    }
    int64_t now_ns = real_time_ns();
    bool is_own = running.surface == surface->number;
    bool is_usable = is_own && (!running.is_in_trial || time->parts.is_timed);
    double idle_ms =
        is_usable ? time->frame_ms - time->busy_ms : ns_to_ms(now_ns - running.last_frame_ns);
    bool has_stopped = running.last_frame_ns && idle_ms > MAX_IDLE_MS;
    if (is_usable && running.is_in_trial) {
        add_frame(surface, time);
    }
    if (is_usable || !running.last_frame_ns) {
        running.last_frame_ns = now_ns;
    }
    running.is_in_trial &= !is_own;
    if (keyboard_has_cancelled()) {
        stop(DIAGNOSIS_CANCELLED);
    } else if (has_stopped || is_at(STAGE_DONE)) {
        stop(DIAGNOSIS_DONE);
    }
}
