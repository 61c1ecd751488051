/* The commands that profile a frozen frame, and that move about in the profile. */
#include "base/real_time.h"
#include "inject/session/call.h"
#include "inject/session/freeze_loop.h"
#include "inject/session/queue.h"
#include "inject/session/recording.h"
#include "profiler/gl/replay/replay_ops.h"
#include "profiler/replay/passes.h"
#include "profiler/replay/what_if.h"

struct profiling {
    struct call *call;
    int64_t began_ns;
    struct profile *profile; /* the session's too, from the first ranking on */
    struct passes *passes;
    bool has_failed;
};

static void forget_profile(struct session *session) {
    profile_destroy(session->profile);
    session->profile = NULL;
}

static void show_first_ranking(struct session *session, const struct profiling *job) {
    forget_profile(session);
    session->profile = job->profile;
    session->profile->first_ranking_ms = job->profile->took_ms;
    session->revision++;
    if (!job->call->is_brief_freeze) {
        view_suggest_mode(&session->view, MODE_PROFILER);
    }
}

static double take_profiling_step(struct session *session, void *data) {
    struct profiling *job = data;
    struct profile *profile = job->profile;
    if (!job->passes) {
        job->passes = passes_create(&gl_replay_ops, session->captured.frame, profile,
                                    session->options.settings.timer, &job->call->error);
        job->has_failed = !job->passes;
        return job->has_failed ? 1 : 0;
    }
    passes_run_next(job->passes);
    if (!profile_rank(profile, session->view.criteria)) {
        error_format(&job->call->error, "out of memory");
        job->has_failed = true;
    }
    profile->took_ms = ns_to_ms(real_time_ns() - job->began_ns);
    if (!job->has_failed && session->profile != profile) {
        show_first_ranking(session, job);
    }
    return job->has_failed || profile->is_complete ? 1 : passes_progress(job->passes);
}

enum outcome {
    OUTCOME_DONE,
    OUTCOME_CANCELLED,
    OUTCOME_FAILED,
};

/* One that is cancelled after its first ranking is kept, as far as it got. */
static enum outcome make_profile(struct call *call) {
    struct session *session = call->session;
    const struct frame_summary *summary = debugger_summary(session->frozen);
    struct profiling job = {call, real_time_ns(),
                            profile_create(summary->number, summary->draws.count)};
    if (!job.profile) {
        error_format(&call->error, "out of memory");
        return OUTCOME_FAILED;
    }
    bool is_done = freeze_loop_work(session, "timing every draw", take_profiling_step, &job);
    if (job.passes) {
        passes_destroy(job.passes);
    }
    if (session->profile != job.profile) {
        profile_destroy(job.profile);
    } else if (job.has_failed) {
        forget_profile(session);
    }
    return job.has_failed ? OUTCOME_FAILED : is_done ? OUTCOME_DONE : OUTCOME_CANCELLED;
}

static bool conclude(struct call *call, enum outcome outcome) {
    if (outcome == OUTCOME_CANCELLED) {
        return call_report_cancelled(call);
    }
    if (outcome == OUTCOME_FAILED) {
        queue_drop_dependents(call->session, call->queued->batch);
        return false;
    }
    recording_add_profile(call->session);
    if (!call->path && !call->queued->answer) {
        return true;
    }
    struct json document = call_begin_document(call);
    profile_write(call->session->profile, &document);
    return call_deliver(call, &document);
}

bool run_profile(struct call *call) {
    return conclude(call, make_profile(call));
}

static double take_what_if_step(struct session *session, void *job) {
    (void)session;
    return what_if_run_next(job);
}

bool run_what_if(struct call *call) {
    struct session *session = call->session;
    enum outcome outcome = session->profile ? OUTCOME_DONE : make_profile(call);
    if (outcome != OUTCOME_DONE) {
        return conclude(call, outcome);
    }
    struct profile *profile = session->profile;
    if (profile->draw_count == 0) {
        return FAIL(&call->error, "the frame has no draws");
    }
    if (!session->profile_cursor) {
        call_select_draw(call, profile->ranking[0]);
    }
    if (!call->is_brief_freeze) {
        view_suggest_mode(&session->view, MODE_PROFILER);
    }
    struct what_if *job = what_if_create(&gl_replay_ops, session->captured.frame, profile,
                                         profile->draws[session->profile_cursor - 1].bucket);
    if (!job) {
        return FAIL(&call->error, "out of memory");
    }
    bool is_done =
        freeze_loop_work(session, "timing the frame without the bucket", take_what_if_step, job);
    what_if_destroy(job);
    return conclude(call, is_done ? OUTCOME_DONE : OUTCOME_CANCELLED);
}

static bool check_profiled(struct call *call) {
    return (session_is_frozen(call->session) && call->session->profile) ||
           FAIL(&call->error, "no frozen frame has been profiled; %s first",
                queued_is_by_hand(call->queued) ? "press P" : "use 'freeze; profile'");
}

bool run_rank(struct call *call) {
    if (!check_profiled(call)) {
        return false;
    }
    const struct profile *profile = call->session->profile;
    size_t cursor = call->session->profile_cursor;
    size_t rank = call_move(call, cursor ? profile_rank_of(profile, cursor) + 1 : 0,
                            profile->draw_count, "rank");
    return rank && call_select_draw(call, profile->ranking[rank - 1]);
}

bool run_bucket(struct call *call) {
    if (!check_profiled(call)) {
        return false;
    }
    const struct profile *profile = call->session->profile;
    const struct profile_bucket *buckets = profile->buckets.items;
    size_t cursor = call->session->profile_cursor;
    size_t from = cursor ? (size_t)(profile_bucket_of(profile, cursor) - buckets) + 1 : 0;
    size_t place = call_move(call, from, profile->buckets.count, "bucket");
    return place && call_select_draw(call, profile->ranking[buckets[place - 1].first_rank]);
}

bool run_bucket_by(struct call *call) {
    struct session *session = call->session;
    session->view.criteria = command_switch_bit(call->command, session->view.criteria);
    if (session->profile && !profile_rank(session->profile, session->view.criteria)) {
        forget_profile(session);
        return FAIL(&call->error, "out of memory");
    }
    return true;
}
