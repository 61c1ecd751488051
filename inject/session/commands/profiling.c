/* The commands that profile and diagnose, and that move about in the profile. */
#include "base/log.h"
#include "base/real_time.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_loop.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/naming.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/recording.h"
#include "profiler/replay/passes.h"
#include "profiler/replay/what_if.h"

struct profiling {
    struct command_run *run;
    int64_t began_ns;
    struct profile *profile; /* the session's too, from the first ranking on */
    struct passes *passes;
    bool has_failed;
};

static void show_profiler(const struct command_run *run) {
    if (!run->is_brief_freeze) {
        view_suggest_mode(hud_state_view(), MODE_PROFILER);
    }
}

static double take_profiling_step(void *data) {
    struct profiling *job = data;
    struct profile *profile = job->profile;
    if (!job->passes) {
        job->passes = passes_create(present_api()->replay, frame_capture_frame(), profile,
                                    process_settings()->timer, PROFILE_PIXELS, &job->run->error);
        job->has_failed = !job->passes;
        return job->has_failed ? 1 : 0;
    }
    if (passes_run_next(job->passes) && !profile_rank(profile, hud_state_view()->criteria)) {
        error_format(&job->run->error, "out of memory");
        job->has_failed = true;
    }
    profile->took_ms = ns_to_ms(real_time_ns() - job->began_ns);
    if (!job->has_failed && profiles_latest() != profile) {
        profile->first_ranking_ms = profile->took_ms;
        profiles_keep(profile);
        show_profiler(job->run);
        hud_state_invalidate();
    }
    return job->has_failed || profile->is_complete ? 1 : passes_progress(job->passes);
}

static bool wait_for_names(const struct command_run *run) {
    return run->path || run->queued->answer ? naming_wait_and_explain(run->queued)
                                            : naming_wait_before_timing();
}

/* One that is cancelled after its first ranking is kept, as far as it got. */
static enum outcome make_profile(struct command_run *run) {
    const struct frame_summary *summary = debugger_summary(freeze_debugger());
    struct profiling job = {run, real_time_ns(),
                            profile_create(summary->number, summary->draws.count)};
    if (!job.profile) {
        error_format(&run->error, "out of memory");
        return OUTCOME_FAILED;
    }
    job.profile->caveats = summary->caveats;
    bool is_done = freeze_loop_work("timing every draw", take_profiling_step, &job);
    if (job.passes) {
        passes_destroy(job.passes);
    }
    if (profiles_latest() != job.profile) {
        profile_destroy(job.profile);
    } else if (job.has_failed) {
        profiles_keep(NULL);
    }
    return job.has_failed ? OUTCOME_FAILED : is_done ? OUTCOME_DONE : OUTCOME_CANCELLED;
}

enum outcome ensure_profile(struct command_run *run) {
    return !wait_for_names(run) ? OUTCOME_CANCELLED
           : profiles_latest()  ? OUTCOME_DONE
                                : make_profile(run);
}

static bool conclude(struct command_run *run, enum outcome outcome) {
    if (outcome == OUTCOME_CANCELLED) {
        return run_report_cancelled(run);
    }
    if (outcome == OUTCOME_FAILED) {
        queue_drop_dependents(run->queued->batch);
        return false;
    }
    recording_add_profile(profiles_latest());
    if (!run->path && !run->queued->answer) {
        return true;
    }
    struct json document = run_begin_document(run);
    profile_write(profiles_latest(), &document);
    return run_deliver(run, &document);
}

bool handle_profile(struct command_run *run) {
    return conclude(run, wait_for_names(run) ? make_profile(run) : OUTCOME_CANCELLED);
}

/* The debugger stops only at draws, and lists the calls before each. */
static bool select_entry(const struct profile *profile, size_t number) {
    run_select_draw(profile_nearest_draw(profile, number));
    profiles_set_cursor(number);
    return true;
}

static double take_what_if_step(void *job) {
    return what_if_run_next(job);
}

bool handle_what_if(struct command_run *run) {
    enum outcome outcome = ensure_profile(run);
    if (outcome != OUTCOME_DONE) {
        return conclude(run, outcome);
    }
    struct profile *profile = profiles_latest();
    if (profile->draw_count == 0) {
        return FAIL(&run->error, "the frame has no draws");
    }
    for (size_t rank = 0; !profiles_cursor() || profiles_cursor() > profile->draw_count; rank++) {
        select_entry(profile, profile->ranking[rank]);
    }
    show_profiler(run);
    struct what_if *job = what_if_create(present_api()->replay, frame_capture_frame(), profile,
                                         profile->draws[profiles_cursor() - 1].bucket);
    if (!job) {
        return FAIL(&run->error, "out of memory");
    }
    bool is_done = freeze_loop_work("timing the frame without the bucket", take_what_if_step, job);
    what_if_destroy(job);
    return conclude(run, is_done ? OUTCOME_DONE : OUTCOME_CANCELLED);
}

static bool check_profiled(struct command_run *run) {
    return (freeze_is_on() && profiles_latest()) ||
           run_fail_without(run, "no frozen frame has been profiled", "profile", "freeze; profile");
}

bool handle_rank(struct command_run *run) {
    if (!check_profiled(run)) {
        return false;
    }
    const struct profile *profile = profiles_latest();
    size_t cursor = profiles_cursor();
    size_t rank = run_move(run, cursor ? profile_rank_of(profile, cursor) + 1 : 0,
                           profile_entry_count(profile), "rank");
    return rank && select_entry(profile, profile->ranking[rank - 1]);
}

bool handle_bucket(struct command_run *run) {
    if (!check_profiled(run)) {
        return false;
    }
    const struct profile *profile = profiles_latest();
    const struct profile_bucket *buckets = profile->buckets.items;
    size_t cursor = profiles_cursor();
    size_t from = cursor ? (size_t)(profile_bucket_of(profile, cursor) - buckets) + 1 : 0;
    size_t number = run_move(run, from, profile->buckets.count, "bucket");
    return number && select_entry(profile, profile->ranking[buckets[number - 1].first_rank]);
}

bool handle_bucket_by(struct command_run *run) {
    hud_state_view()->criteria = command_switch_bit(run->command, hud_state_view()->criteria);
    if (profiles_latest() && !profile_rank(profiles_latest(), hud_state_view()->criteria)) {
        profiles_keep(NULL);
        return FAIL(&run->error, "out of memory");
    }
    return true;
}

static bool report_verdict(struct command_run *run, const struct verdict *verdict) {
    hud_state_view()->panels |= PANEL_BIT(PANEL_DIAGNOSIS);
    view_suggest_mode(hud_state_view(), MODE_DASHBOARD);
    if (!run->path && run->queued->origin == FROM_SCRIPT) {
        log_message("the app is %s. %s %s", verdict->text, verdict->explanation, verdict->advice);
    }
    for (size_t i = 0; run->queued->origin == FROM_SCRIPT && i < verdict->remedy_count; i++) {
        const struct origin *origin = &verdict->culprits[verdict->remedies[i].cost].origin;
        if (origin->stack) {
            naming_explain(origin);
        }
    }
    struct json document = run_begin_document(run);
    verdict_write(verdict, &document);
    return run_deliver(run, &document);
}

bool handle_diagnose(struct command_run *run) {
    enum diagnosis_state outcome = diagnosing_take_outcome();
    if (freeze_is_on()) {
        return FAIL(
            &run->error,
            "the app must be running, since a frozen frame shows none of its CPU time or waits; use 'resume' first, or 'profile' for the GPU's side alone");
    }
    switch (outcome) {
    case DIAGNOSIS_DONE:
        return report_verdict(run, diagnosing_verdict());
    case DIAGNOSIS_NO_MEMORY:
        return FAIL(&run->error, "out of memory");
    default:
        return run_report_cancelled(run);
    }
}
