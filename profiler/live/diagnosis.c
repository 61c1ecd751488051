#include "profiler/live/diagnosis.h"

#include "base/number.h"

#include <assert.h>
#include <stdlib.h>

enum {
    WATCH_FRAMES = 16,
    WATCH_MS = 500,
    QUEUE_CHECK_FRAMES = 80,
    SLOW_WATCH_FRAMES = 5,
    SLOW_WATCH_MS = 3000,
    /* The trials of an app that waits this long between frames would take minutes. */
    MAX_IDLE_MS = 100,
    MAX_REPLAYS = 4,       /* each is a profile of several rounds */
    MAX_REPLAYED_MS = 500, /* their number times the frame's, which bounds the freeze */

    /* The trials take turns, so that a changing scene affects them all alike. */
    ROUNDS = 3,
    SLICE_MS = 100,
    MIN_SLICE_FRAMES = 2,
    MAX_SLICE_FRAMES = 32,
};

struct diagnosis {
    bool is_window;
    int swap_interval;
    enum diagnosis_stage stage;
    struct verdict verdict; /* its evidence so far */
    struct trial_frames trials[TRIAL_COUNT];

    bool has_opened_watch;
    bool may_close_watch; /* the next frame waits for the GPU */
    double watched_ms;
    struct watched_frame closing_frame;
    double worker_stretch;
    size_t replays;

    unsigned planned; /* the stage's trials */
    size_t slice;     /* a run of frames under one trial */
    size_t slice_frames;
    double slice_ms;
};

struct diagnosis *diagnosis_create(bool is_window, int swap_interval) {
    struct diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    if (diagnosis) {
        diagnosis->is_window = is_window;
        diagnosis->worker_stretch = 1;
        diagnosis->swap_interval = swap_interval;
        diagnosis->verdict.evidence.gpu = (struct gpu_work){totals_unknown(), .draws = UNKNOWN};
    }
    return diagnosis;
}

enum diagnosis_stage diagnosis_stage(const struct diagnosis *diagnosis) {
    return diagnosis->stage;
}

static size_t slice_count(const struct diagnosis *diagnosis) {
    return ROUNDS * (size_t)__builtin_popcount(diagnosis->planned);
}

double diagnosis_progress(const struct diagnosis *diagnosis) {
    double share = 0;
    if (diagnosis->stage == STAGE_WATCH) {
        share = MIN_OF((double)diagnosis->trials[TRIAL_WATCH].count / WATCH_FRAMES,
                       diagnosis->watched_ms / WATCH_MS);
    } else if (diagnosis->planned) {
        share = (double)diagnosis->slice / (double)slice_count(diagnosis);
    }
    return ((double)diagnosis->stage + MIN_OF(share, 1)) / STAGE_DONE;
}

struct trial diagnosis_trial(const struct diagnosis *diagnosis) {
    assert(diagnosis->stage != STAGE_REPLAY && diagnosis->stage != STAGE_DONE);
    if (diagnosis->stage == STAGE_WATCH) {
        struct trial trial = {TRIAL_WATCH, trial_type(TRIAL_WATCH)};
        trial.type.drains = !diagnosis->has_opened_watch || diagnosis->may_close_watch;
        return trial;
    }
    unsigned left = diagnosis->planned;
    for (size_t turn = diagnosis->slice % (slice_count(diagnosis) / ROUNDS); turn > 0; turn--) {
        left &= left - 1;
    }
    enum trial_id id = (enum trial_id)__builtin_ctz(left);
    return (struct trial){id, trial_type(id), diagnosis->trials[id].delay_ms};
}

static unsigned plan_trials(struct diagnosis *diagnosis) {
    const struct verdict *verdict = &diagnosis->verdict;
    if (verdict->evidence.watch.mean[WATCHED_IDLE] > MAX_IDLE_MS) {
        return 0;
    }
    switch (diagnosis->stage) {
    case STAGE_ABLATIONS:
        return verdict->source == GPU_FROM_REPLAY ? 0 : ABLATION_TRIALS;
    case STAGE_CAPS:
        return trials_plan_caps(diagnosis->trials, &verdict->evidence, diagnosis->is_window);
    default:
        return trials_plan_late(diagnosis->trials);
    }
}

/* Passes over the stages that have no trial to run. */
static void begin_next_trials(struct diagnosis *diagnosis) {
    diagnosis->planned = 0;
    diagnosis->slice = 0;
    while (!diagnosis->planned && ++diagnosis->stage != STAGE_DONE) {
        diagnosis->planned = plan_trials(diagnosis);
    }
}

/*
 * A driver may queue many frames, so that the app runs ahead of the GPU for a while. The watch
 * therefore begins and ends with an idle GPU, and the backlog at its end counts as a wait.
 */
static void sum_up_watch(struct diagnosis *diagnosis, enum hitch_rule rule) {
    const struct trial_frames *watched = &diagnosis->trials[TRIAL_WATCH];
    const double *last_ms = diagnosis->closing_frame.of;
    struct watch_summary *watch = &diagnosis->verdict.evidence.watch;
    *watch = watch_sum_up(watched->frames, watched->count, rule);
    double excess_ms = last_ms[WATCHED_BUSY] - watch->mean[WATCHED_BUSY];
    double backlog_ms = CLAMP(excess_ms, 0, last_ms[WATCHED_DRAIN]) / (double)(watched->count + 1);
    watch->mean[WATCHED_GPU_WAIT] += backlog_ms;
    watch->mean[WATCHED_BUSY] += backlog_ms;
}

static bool has_watched_enough(const struct diagnosis *diagnosis) {
    const struct trial_frames *watched = &diagnosis->trials[TRIAL_WATCH];
    bool is_idle = watch_mean(watched->frames, watched->count, WATCHED_IDLE) > MAX_IDLE_MS;
    return watched->count == WATCH_MAX_FRAMES ||
           (watched->count >= WATCH_FRAMES && diagnosis->watched_ms >= WATCH_MS) ||
           (watched->count >= (is_idle ? JUDGEMENT_MIN_FRAMES : SLOW_WATCH_FRAMES) &&
            diagnosis->watched_ms >= SLOW_WATCH_MS);
}

static void watch(struct diagnosis *diagnosis, const struct watched_frame *frame,
                  const struct call_table *calls) {
    struct trial_frames *watched = &diagnosis->trials[TRIAL_WATCH];
    struct caps *caps = &diagnosis->verdict.evidence.caps;
    if (!diagnosis->has_opened_watch) {
        diagnosis->has_opened_watch = true;
        caps->knows_present = true;
        caps->present_ms = frame->of[WATCHED_PRESENT];
        return;
    }
    diagnosis->watched_ms += frame->of[WATCHED_ELAPSED];
    if (diagnosis->may_close_watch) {
        caps->present_ms = MIN_OF(caps->present_ms, frame->of[WATCHED_PRESENT]);
    }
    if (diagnosis->may_close_watch && has_watched_enough(diagnosis)) {
        diagnosis->closing_frame = *frame;
        sum_up_watch(diagnosis, HITCH_LEFT_OUT);
        diagnosis->stage = STAGE_REPLAY;
        return;
    }
    watched->frames[watched->count++] = *frame;
    /* Frames that seem quick may only be filling a queue, which would take long to empty. */
    bool checks_queue = watched->count == WATCH_FRAMES || watched->count == QUEUE_CHECK_FRAMES;
    diagnosis->may_close_watch = checks_queue || has_watched_enough(diagnosis);
    if (calls) {
        culprits_find_calls(diagnosis->verdict.culprits, calls);
    }
}

static void end_slice(struct diagnosis *diagnosis) {
    struct verdict *verdict = &diagnosis->verdict;
    diagnosis->slice_frames = 0;
    diagnosis->slice_ms = 0;
    if (++diagnosis->slice < slice_count(diagnosis)) {
        return;
    }
    if (diagnosis->stage == STAGE_ABLATIONS) {
        verdict->evidence.gpu = trials_find_gpu_work(diagnosis->trials, verdict->unaltered);
        verdict->source = GPU_FROM_TRIALS;
    }
    begin_next_trials(diagnosis);
}

void diagnosis_add_frame(struct diagnosis *diagnosis, const struct watched_frame *frame,
                         const struct call_table *calls, struct unaltered_draws unaltered) {
    struct trial trial = diagnosis_trial(diagnosis);
    if (trial.id == TRIAL_WATCH) {
        watch(diagnosis, frame, calls);
        return;
    }
    bool goes_on = slice_count(diagnosis) == ROUNDS && diagnosis->slice > 0;
    size_t settling_frames = goes_on ? 0 : trial.type.settling_frames;
    if (diagnosis->slice_frames++ < settling_frames) {
        return;
    }
    struct unaltered_draws *most = &diagnosis->verdict.unaltered;
    most->spared = MAX_OF(most->spared, unaltered.spared);
    if (trial.id == (enum trial_id)ABLATION_FLAT && unaltered.refused.count > most->refused.count) {
        most->refused = unaltered.refused;
    }
    struct trial_frames *frames = &diagnosis->trials[trial.id];
    frames->frames[frames->count++] = *frame;
    diagnosis->slice_ms += frame->of[WATCHED_ELAPSED];
    size_t count = diagnosis->slice_frames - settling_frames;
    if (count == MAX_SLICE_FRAMES ||
        (count >= MIN_SLICE_FRAMES && diagnosis->slice_ms >= SLICE_MS)) {
        end_slice(diagnosis);
    }
}

void diagnosis_stretch_workers(struct diagnosis *diagnosis, double stretch) {
    assert(diagnosis->stage == STAGE_REPLAY);
    diagnosis->worker_stretch = stretch;
}

/* Timing each of many draws is slow, and pays only if the app waits for them. */
enum profile_depth diagnosis_depth(const struct diagnosis *diagnosis, size_t draws) {
    const size_t many_draws = 2000;
    const double *means = diagnosis->verdict.evidence.watch.mean;
    bool waits = means[WATCHED_GPU_WAIT] + means[WATCHED_PRESENT] > means[WATCHED_BUSY] / 3;
    return diagnosis->replays == 0 && (draws < many_draws || waits) ? PROFILE_TIMES
                                                                    : PROFILE_TOTALS;
}

/* Adds one more to the mean of `count` independent estimates. */
static void pool(struct estimate *mean, size_t count, struct estimate more) {
    double sum_ms = (double)count * mean->ms + more.ms;
    double margin_ms = (double)count * mean->margin_ms;
    margin_ms = __builtin_sqrt(margin_ms * margin_ms + more.margin_ms * more.margin_ms);
    *mean = (struct estimate){sum_ms / (double)(count + 1), margin_ms / (double)(count + 1)};
}

static bool needs_more_replays(const struct diagnosis *diagnosis) {
    struct judgement so_far = judge(&diagnosis->verdict.evidence);
    return so_far.doubt == DOUBT_UNSTEADY && so_far.leader < GPU_COST_COUNT &&
           diagnosis->replays < MAX_REPLAYS &&
           (double)diagnosis->replays * so_far.gpu_ms < MAX_REPLAYED_MS;
}

void diagnosis_add_replay(struct diagnosis *diagnosis, const struct profile *profile,
                          const struct frame_summary *summary) {
    assert(diagnosis->stage == STAGE_REPLAY);
    struct verdict *verdict = &diagnosis->verdict;
    struct gpu_work *gpu = &verdict->evidence.gpu;
    if (diagnosis_depth(diagnosis, profile->draw_count) >= PROFILE_TIMES) {
        culprits_find_events(verdict->culprits, profile, summary);
    }
    if (diagnosis->replays == 0) {
        verdict->source = GPU_FROM_REPLAY;
        verdict->replayed_frame = profile->frame;
        verdict->unaltered.refused = profile->totals.refused;
        *gpu = (struct gpu_work){profile->totals, profile->timer.kind == TIMER_FINISH,
                                 (double)profile->draw_count};
    } else {
        pool(&gpu->totals.whole, diagnosis->replays, profile->totals.whole);
        for (enum total part = 0; part < TOTAL_COUNT; part++) {
            pool(&gpu->totals.parts[part], diagnosis->replays, profile->totals.parts[part]);
        }
    }
    diagnosis->replays++;
    /* Where the GPU cannot have kept up, the hitch was the stall of a full queue. */
    if (gpu->totals.whole.ms > verdict->evidence.watch.mean[WATCHED_BUSY]) {
        sum_up_watch(diagnosis, HITCH_COUNTED);
    }
    if (!needs_more_replays(diagnosis)) {
        begin_next_trials(diagnosis);
    }
}

void diagnosis_forgo_replay(struct diagnosis *diagnosis, const char *why) {
    assert(diagnosis->stage == STAGE_REPLAY);
    struct verdict *verdict = &diagnosis->verdict;
    if (diagnosis->replays == 0) {
        text_format(verdict->why_no_replay, sizeof verdict->why_no_replay, "%s", why);
    }
    begin_next_trials(diagnosis);
}

static void sum_up_trials(const struct diagnosis *diagnosis, struct verdict *verdict) {
    for (enum trial_id id = 0; id < TRIAL_COUNT; id++) {
        const struct trial_frames *trial = &diagnosis->trials[id];
        verdict->trials[id].frames = trial->count;
        verdict->trials[id].delay_ms = trial->delay_ms;
        for (enum watched what = 0; what < WATCHED_COUNT; what++) {
            verdict->trials[id].median.of[what] = watch_median(trial->frames, trial->count, what);
        }
    }
}

void diagnosis_conclude(const struct diagnosis *diagnosis, struct verdict *verdict) {
    const struct trial_frames *watched = &diagnosis->trials[TRIAL_WATCH];
    *verdict = diagnosis->verdict;
    sum_up_trials(diagnosis, verdict);
    if (diagnosis->stage == STAGE_WATCH) {
        verdict->evidence.watch = watch_sum_up(watched->frames, watched->count, HITCH_LEFT_OUT);
    }
    verdict->evidence.watch.mean[WATCHED_WORKERS] *= diagnosis->worker_stretch;
    trials_find_caps(diagnosis->trials, diagnosis->swap_interval, &verdict->evidence.caps);
    struct judgement *judgement = &verdict->judgement;
    *judgement = judge(&verdict->evidence);
    /* Only a delay tells a fixed wait from a limiter. */
    bool is_unproven =
        judgement->limit == LIMIT_BLOCKED && !trials_show_fixed_wait(diagnosis->trials);
    if (is_unproven || diagnosis->stage != STAGE_DONE) {
        bool has_run = diagnosis->stage == STAGE_DONE && verdict->trials[TRIAL_DELAYED].frames > 0;
        judgement->doubt = has_run ? DOUBT_UNSTEADY : DOUBT_FEW_FRAMES;
        judgement->limit = LIMIT_UNKNOWN;
    }
    verdict_put_in_words(verdict);
}
