#include "inject/session/diagnosing.h"

#include "base/log.h"
#include "base/real_time.h"
#include "base/slow_path.h"
#include "gl/context.h"
#include "inject/input/keyboard.h"
#include "inject/session/call.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/timing/timer.h"

#include <stdlib.h>

enum {
    MAX_IDLE_MS = 2000
};

static const char cancelled[] = "cancelled";

static void set_running(bool is_running) {
    slow_path_change(!is_running, is_running);
    call_clock_change(!is_running, is_running);
    keyboard_set_cancellable(is_running);
}

static void start(struct session *session) {
    struct diagnosing *state = &session->diagnosing;
    *state = (struct diagnosing){
        .diagnosis = diagnosis_create(session->surface->native.is_window),
        .surface = session->surface->number,
        .user_experiments = capture_live_experiments,
    };
    if (state->diagnosis) {
        set_running(true);
    } else {
        state->failure = "out of memory";
    }
}

/* The command is reported a frame later, so that those after it get a frame as the app drew it. */
static void stop(struct session *session, const char *failure) {
    struct diagnosing *state = &session->diagnosing;
    if (!failure) {
        session->verdict.frame = session->presented + 1;
        diagnosis_conclude(state->diagnosis, &session->verdict);
    }
    free(state->diagnosis);
    capture_live_experiments = state->user_experiments;
    *state = (struct diagnosing){.has_ended = true, .failure = failure};
    set_running(false);
    session->task.label = NULL;
    session->revision++;
}

void diagnosing_abandon(struct session *session) {
    if (diagnosing_is_on(session)) {
        stop(session, cancelled);
    }
}

bool diagnosing_holds_queue(struct session *session) {
    if (!diagnosing_is_on(session) && !session->diagnosing.has_ended &&
        !session_is_frozen(session)) {
        start(session);
    }
    return diagnosing_is_on(session);
}

static bool is_in_trial(const struct diagnosing *state, const struct surface *surface) {
    return state->surface == surface->number && state->frame_began.real_ns;
}

static void sleep_ms(double ms) {
    struct timespec length = ns_to_timespec((int64_t)(ms * NS_PER_MS));
    nanosleep(&length, NULL);
}

void diagnosing_end_drawing(struct session *session, const struct surface *surface) {
    struct diagnosing *state = &session->diagnosing;
    if (!is_in_trial(state, surface)) {
        return;
    }
    struct moment began = state->frame_began;
    struct moment ended = moment_now();
    struct call_times calls = call_clock_take();
    double thread_ms = ns_to_ms(ended.thread_ns - began.thread_ns);
    double *spent = state->spent_ms;
    spent[FRAME_TIME_APP] =
        MAX_OF(ns_to_ms(ended.real_ns - began.real_ns) - calls.calls_ms - calls.overhead_ms, 0);
    spent[FRAME_TIME_CALLS] = calls.calls_ms;
    spent[FRAME_TIME_LISTS] = calls.lists_ms;
    spent[FRAME_TIME_THREAD_CPU] = thread_ms - calls.overhead_ms;
    spent[FRAME_TIME_OTHER_THREADS] = ns_to_ms(ended.process_ns - began.process_ns) - thread_ms;

    struct trial trial = diagnosis_trial(state->diagnosis);
    spent[FRAME_TIME_GPU_WAIT] = trial.finishes && gl_current ? timer_wait_for_gpu() : 0;
    state->present_began_ns = real_time_ns();
    if (trial.delay_ms > 0) {
        sleep_ms(trial.delay_ms);
    }
}

/* Where the GPU was not waited for, drawing the HUD may wait for the app's work, so that counts. */
void diagnosing_begin_present(struct session *session, const struct surface *surface) {
    struct diagnosing *state = &session->diagnosing;
    if (is_in_trial(state, surface) && diagnosis_trial(state->diagnosis).finishes) {
        state->present_began_ns = real_time_ns();
    }
}

static bool is_idle(const struct diagnosing *state, const struct surface *surface) {
    if (state->surface == surface->number) {
        return state->spent_ms[FRAME_TIME_APP] > MAX_IDLE_MS;
    }
    return state->frame_began.real_ns &&
           ns_to_ms(real_time_ns() - state->frame_began.real_ns) > MAX_IDLE_MS;
}

void diagnosing_end_present(struct session *session, struct surface *surface) {
    struct diagnosing *state = &session->diagnosing;
    if (!diagnosing_is_on(session)) {
        return;
    }
    surface->is_held_up |= state->frame_began.real_ns != 0;
    /* The first trial alters nothing, and goes on until the lasting draws are known. */
    if (is_in_trial(state, surface) && pixel_flow_is_warm()) {
        state->diagnosis->spared_draws =
            MAX_OF(state->diagnosis->spared_draws, surface->meter.spared_draws);
        state->spent_ms[FRAME_TIME_PRESENT] = ns_to_ms(real_time_ns() - state->present_began_ns);
        diagnosis_add_frame(state->diagnosis, state->spent_ms);
    }
    if (keyboard_has_cancelled()) {
        stop(session, cancelled);
    } else if (is_idle(state, surface)) {
        stop(session, "the app must keep drawing, and it was idle for over 2 s");
    } else if (diagnosis_progress(state->diagnosis) >= 1) {
        stop(session, NULL);
    }
}

void diagnosing_begin_frame(struct session *session, const struct surface *surface) {
    struct diagnosing *state = &session->diagnosing;
    if (!diagnosing_is_on(session) || state->surface != surface->number) {
        return;
    }
    struct trial trial = diagnosis_trial(state->diagnosis);
    capture_live_experiments = trial.experiments;
    session->task.label =
        text_format(state->label, sizeof state->label, "diagnosing: %s", trial_names[trial.id]);
    session->task.progress = diagnosis_progress(state->diagnosis);
    call_clock_take();
    state->frame_began = moment_now();
}

bool run_diagnose(struct call *call) {
    struct session *session = call->session;
    const char *failure = session->diagnosing.failure;
    session->diagnosing = (struct diagnosing){0};
    if (session_is_frozen(session)) {
        return FAIL(&call->error, "the app must be running; use 'resume' first");
    }
    if (failure) {
        return failure == cancelled ? call_report_cancelled(call)
                                    : FAIL(&call->error, "%s", failure);
    }
    session->view.panels |= PANEL_BIT(PANEL_DIAGNOSIS);
    view_suggest_mode(&session->view, MODE_DASHBOARD);
    if (!call->path && call->queued->frame) {
        const struct limit_words *words = &limit_words[session->verdict.limit];
        log_message("the app is %s. %s %s", words->verdict, session->verdict.evidence,
                    words->advice);
    }
    struct json document = call_begin_document(call);
    verdict_write(&session->verdict, &document);
    return call_deliver(call, &document);
}
