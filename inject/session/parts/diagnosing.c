#include "inject/session/parts/diagnosing.h"

#include "base/own_time.h"
#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/input/keyboard.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/moment.h"
#include "inject/session/parts/present.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_IDLE_MS = 2000
};

static _Atomic(enum diagnosis_state) state;
static struct verdict verdict;

static struct running {
    struct diagnosis *diagnosis;
    unsigned surface; /* its number */
    char label[64];
    struct moment frame_began; /* zero before the first trial */
    struct time_totals totals;
    int64_t present_began_ns;
    double spent_ms[FRAME_TIME_COUNT];
} running;

enum diagnosis_state diagnosing_state(void) {
    return state;
}

void diagnosing_start(const struct surface *surface) {
    assert(state == DIAGNOSIS_NONE);
    running = (struct running){diagnosis_create(surface->native.is_window), surface->number};
    state = running.diagnosis ? DIAGNOSIS_RUNNING : DIAGNOSIS_NO_MEMORY;
    keyboard_set_cancellable(running.diagnosis != NULL);
}

/* The command is reported a frame later, so that those after it get a frame as the app drew it. */
static void stop(enum diagnosis_state outcome) {
    if (outcome == DIAGNOSIS_DONE) {
        verdict.frame = present_frame_number();
        diagnosis_conclude(running.diagnosis, &verdict);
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

void diagnosing_plan(const struct surface *surface, struct frame_plan *plan) {
    if (!diagnosing_is_on()) {
        return;
    }
    plan->times_calls = true;
    if (running.surface != surface->number) {
        return;
    }
    struct trial trial = diagnosis_trial(running.diagnosis);
    experiment_mask_override(trial.experiments);
    text_format(running.label, sizeof running.label, "diagnosing: %s", trial_names[trial.id]);
    hud_state_set_task((struct hud_task){running.label, diagnosis_progress(running.diagnosis)});
    plan->reports_call_times = true;
    running.frame_began = moment_now();
    running.totals = time_account_read();
}

static bool is_in_trial(const struct surface *surface) {
    return running.surface == surface->number && running.frame_began.real_ns;
}

static void sleep_ms(double ms) {
    struct timespec length = ns_to_timespec((int64_t)(ms * NS_PER_MS));
    nanosleep(&length, NULL);
}

void diagnosing_end_drawing(const struct surface *surface) {
    if (!is_in_trial(surface)) {
        return;
    }
    struct moment began = running.frame_began;
    struct moment ended = moment_now();
    struct time_totals totals = time_account_read();
    double calls_ms = ns_to_ms(totals.ns[PART_DRIVER] - running.totals.ns[PART_DRIVER] +
                               totals.ns[PART_GPU_WAIT] - running.totals.ns[PART_GPU_WAIT]);
    double own_ms = ns_to_ms(totals.ns[PART_HUD] - running.totals.ns[PART_HUD]);
    double thread_ms = ns_to_ms(ended.thread_ns - began.thread_ns);
    double *spent = running.spent_ms;
    spent[FRAME_TIME_APP] = MAX_OF(ns_to_ms(ended.real_ns - began.real_ns) - calls_ms - own_ms, 0);
    spent[FRAME_TIME_CALLS] = calls_ms;
    spent[FRAME_TIME_LISTS] = 0;
    spent[FRAME_TIME_THREAD_CPU] = thread_ms - own_ms;
    spent[FRAME_TIME_OTHER_THREADS] = ns_to_ms(ended.process_ns - began.process_ns) - thread_ms;

    struct trial trial = diagnosis_trial(running.diagnosis);
    spent[FRAME_TIME_GPU_WAIT] = trial.finishes ? surface->api->wait_idle() : 0;
    running.present_began_ns = real_time_ns();
    if (trial.delay_ms > 0) {
        struct own_span span = own_time_begin(DISTURBED_BY_DIAGNOSIS);
        sleep_ms(trial.delay_ms);
        own_time_end(span);
    }
}

/* Where the GPU was not waited for, drawing the HUD may wait for the app's work, so that counts. */
void diagnosing_begin_present(const struct surface *surface) {
    if (is_in_trial(surface) && diagnosis_trial(running.diagnosis).finishes) {
        running.present_began_ns = real_time_ns();
    }
}

static bool is_idle(const struct surface *surface) {
    if (running.surface == surface->number) {
        return running.spent_ms[FRAME_TIME_APP] > MAX_IDLE_MS;
    }
    return running.frame_began.real_ns &&
           ns_to_ms(real_time_ns() - running.frame_began.real_ns) > MAX_IDLE_MS;
}

void diagnosing_end_present(struct surface *surface) {
    if (!diagnosing_is_on()) {
        return;
    }
    /* The first trial alters nothing, and goes on until the draws to spare are known. */
    if (is_in_trial(surface) && surface->report.knows_persistence) {
        running.diagnosis->spared_draws =
            MAX_OF(running.diagnosis->spared_draws, surface->report.spared_draws);
        running.spent_ms[FRAME_TIME_PRESENT] = ns_to_ms(real_time_ns() - running.present_began_ns);
        diagnosis_add_frame(running.diagnosis, running.spent_ms);
    }
    if (keyboard_has_cancelled()) {
        stop(DIAGNOSIS_CANCELLED);
    } else if (is_idle(surface)) {
        stop(DIAGNOSIS_APP_IDLE);
    } else if (diagnosis_progress(running.diagnosis) >= 1) {
        stop(DIAGNOSIS_DONE);
    }
}
