#include "profiler/live/trials.h"

#include "base/number.h"

enum {
    NO_VSYNC = EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC),
    QUEUED_FRAMES = 4,
};

/* A smaller share of the frame is not worth an experiment. */
static const double noticed_share = 0.1;

struct trial_type trial_type(enum trial_id id) {
    static const struct trial_type types[TRIAL_COUNT] = {
        [ABLATION_FULL] = {"unaltered"},
        [ABLATION_TINY_TEXTURES] = {"2x2 textures"},
        [ABLATION_FLAT] = {"flat shader"},
        [ABLATION_FLAT_SCISSORED] = {"flat shader, null viewport"},
        [ABLATION_SCISSORED] = {"null viewport"},
        [TRIAL_ONE_PRIMITIVE] = {"one primitive a draw",
                                 EXPERIMENT_BIT(EXPERIMENT_2X2) |
                                     EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) |
                                     ALTER_TO_ONE_PRIMITIVE},
        [TRIAL_NO_DRAWS] = {"no draws", EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS)},
        [TRIAL_CONTROL] = {"undelayed", .settling_frames = 2},
        [TRIAL_DELAYED] = {"delayed", .settling_frames = 1},
        [TRIAL_DRAINED] = {"delayed after the GPU", .drains = true, .settling_frames = 2},
        [TRIAL_UNSYNCED] = {"no vsync", NO_VSYNC, .settling_frames = QUEUED_FRAMES},
        [TRIAL_LATE] = {"late", .settling_frames = QUEUED_FRAMES},
        [TRIAL_WATCH] = {"as it runs"},
    };
    struct trial_type type = types[id];
    if (TRIAL_BIT(id) & ABLATION_TRIALS) {
        type.experiments |= NO_VSYNC | ((int)id < ABLATION_COUNT ? ablation_experiments[id] : 0);
        type.drains = true;
        type.settling_frames = 1;
    }
    return type;
}

static double median(const struct trial_frames *trials, size_t id, enum watched what) {
    return watch_median(trials[id].frames, trials[id].count, what);
}

static double mean(const struct trial_frames *trials, size_t id, enum watched what) {
    return watch_mean(trials[id].frames, trials[id].count, what);
}

/* Caps */

static double outside_ms(const struct trial_frames *trials, enum trial_id id) {
    return median(trials, id, WATCHED_APP) + median(trials, id, WATCHED_BLOCKED);
}

static double display_wait_ms(const struct trial_frames *trials, enum trial_id id) {
    return median(trials, id, WATCHED_PRESENT) + median(trials, id, WATCHED_GPU_WAIT);
}

static double growth_ms(const struct trial_frames *trials, enum trial_id id) {
    return median(trials, id, WATCHED_ELAPSED) - median(trials, TRIAL_CONTROL, WATCHED_ELAPSED);
}

unsigned trials_plan_caps(struct trial_frames *trials, const struct evidence *evidence,
                          bool is_window) {
    struct judgement so_far = judge(evidence);
    const double *means = evidence->watch.mean;
    double noticed_ms = noticed_share * so_far.busy_ms;
    unsigned mask = 0;
    /* A limiter may spin, and then looks like the app's work. */
    if (means[WATCHED_BLOCKED] > noticed_ms || so_far.leader == COST_APP) {
        bool sleeps = means[WATCHED_BLOCKED] > noticed_ms;
        trials[TRIAL_DELAYED].delay_ms = means[sleeps ? WATCHED_BLOCKED : WATCHED_APP] / 2;
        mask |= TRIAL_BIT(TRIAL_DELAYED);
    }
    double gpu_ms = number_known(so_far.gpu_ms) ? so_far.gpu_ms : 0;
    double slack_ms = means[WATCHED_PRESENT] + means[WATCHED_GPU_WAIT] - gpu_ms;
    if (is_window && slack_ms > noticed_ms) {
        trials[TRIAL_DRAINED].delay_ms = slack_ms / 2;
        mask |= TRIAL_BIT(TRIAL_DRAINED);
    }
    if (is_window && slack_ms + gpu_ms > noticed_ms && gpu_ms < so_far.busy_ms - noticed_ms) {
        mask |= TRIAL_BIT(TRIAL_UNSYNCED);
    }
    return mask ? mask | TRIAL_BIT(TRIAL_CONTROL) : 0;
}

/*
 * Under a cap, a delayed frame is as long as before. That a wait shrinks is not enough: a thread
 * that has just slept is also preempted less, as by a software renderer's threads.
 */
static bool absorbs_delay(const struct trial_frames *trials, enum trial_id id) {
    return growth_ms(trials, id) < trials[id].delay_ms / 4;
}

static bool shrinks(const struct trial_frames *trials, enum watched what) {
    double saved_ms = median(trials, TRIAL_CONTROL, what) - median(trials, TRIAL_DELAYED, what);
    return saved_ms > trials[TRIAL_DELAYED].delay_ms / 2;
}

/* Preemption does not shorten a sleep, so that needs less proof than a spin. */
static bool is_paced(const struct trial_frames *trials) {
    double delay_ms = trials[TRIAL_DELAYED].delay_ms;
    if (shrinks(trials, WATCHED_BLOCKED)) {
        return growth_ms(trials, TRIAL_DELAYED) < delay_ms / 2;
    }
    double saved_ms = outside_ms(trials, TRIAL_CONTROL) - outside_ms(trials, TRIAL_DELAYED);
    return absorbs_delay(trials, TRIAL_DELAYED) && saved_ms > delay_ms / 2;
}

bool trials_show_fixed_wait(const struct trial_frames *trials) {
    return trials[TRIAL_DELAYED].count > 0 && !shrinks(trials, WATCHED_BLOCKED);
}

static bool is_steady(const struct trial_frames *trials, double share) {
    const struct trial_frames *control = &trials[TRIAL_CONTROL];
    return watch_spread(control->frames, control->count, WATCHED_ELAPSED) <
           share * median(trials, TRIAL_CONTROL, WATCHED_ELAPSED);
}

/* With vsync off, the queue takes frames at once until it is full, so the mean must agree. */
static bool is_faster_unsynced(const struct trial_frames *trials, double ratio) {
    double synced_ms = median(trials, TRIAL_CONTROL, WATCHED_ELAPSED);
    double saved_ms =
        display_wait_ms(trials, TRIAL_CONTROL) - display_wait_ms(trials, TRIAL_UNSYNCED);
    return median(trials, TRIAL_UNSYNCED, WATCHED_ELAPSED) < ratio * synced_ms &&
           mean(trials, TRIAL_UNSYNCED, WATCHED_ELAPSED) < ratio * synced_ms &&
           saved_ms > (1 - ratio) * synced_ms;
}

/*
 * Some displays cannot be unsynced, and show only by absorbing a delay once the GPU is idle. A
 * display server that is still copying the last frame does so too, but keeps no steady refresh.
 */
static bool has_vsync(const struct trial_frames *trials) {
    const double max_jitter = 0.03;
    const double min_period_ms = 1000.0 / 250;
    if (!is_steady(trials, max_jitter)) {
        return is_faster_unsynced(trials, 0.55);
    }
    double saved_ms =
        display_wait_ms(trials, TRIAL_CONTROL) - display_wait_ms(trials, TRIAL_DRAINED);
    return is_faster_unsynced(trials, 0.85) ||
           (median(trials, TRIAL_CONTROL, WATCHED_ELAPSED) > min_period_ms &&
            absorbs_delay(trials, TRIAL_DRAINED) && saved_ms > trials[TRIAL_DRAINED].delay_ms / 2);
}

static bool has_busy_workers(const struct trial_frames *trials) {
    double noticed_ms = noticed_share * median(trials, TRIAL_CONTROL, WATCHED_BUSY);
    return mean(trials, TRIAL_CONTROL, WATCHED_WORKERS) > noticed_ms &&
           median(trials, TRIAL_CONTROL, WATCHED_BLOCKED) > noticed_ms;
}

unsigned trials_plan_late(struct trial_frames *trials) {
    const double overshoot = 1.25;
    double wait_ms = has_vsync(trials) ? display_wait_ms(trials, TRIAL_CONTROL) : 0;
    if (is_paced(trials) || has_busy_workers(trials)) {
        wait_ms += outside_ms(trials, TRIAL_CONTROL);
    }
    trials[TRIAL_LATE].delay_ms = overshoot * wait_ms;
    return wait_ms > 0 ? TRIAL_BIT(TRIAL_LATE) : 0;
}

/* A late frame waits for one more refresh, which gives the period. */
static bool misses_refresh(const struct trial_frames *trials, int swap_interval) {
    double frame_ms = median(trials, TRIAL_CONTROL, WATCHED_ELAPSED);
    double period_ms = growth_ms(trials, TRIAL_LATE);
    double work_ms = MIN_OF(median(trials, TRIAL_UNSYNCED, WATCHED_ELAPSED),
                            frame_ms - 2 * trials[TRIAL_DRAINED].delay_ms);
    double refreshes = frame_ms / period_ms;
    return refreshes > MAX_OF(swap_interval, 1) + 0.5 && refreshes < 4.5 &&
           work_ms > 0.9 * (frame_ms - period_ms);
}

/* A thread that runs on by itself does more in a longer frame. CPU clocks may tick, so means. */
static bool workers_follow_frames(const struct trial_frames *trials) {
    double usual_ms = mean(trials, TRIAL_CONTROL, WATCHED_WORKERS);
    double stretch =
        mean(trials, TRIAL_LATE, WATCHED_ELAPSED) / mean(trials, TRIAL_CONTROL, WATCHED_ELAPSED);
    return mean(trials, TRIAL_LATE, WATCHED_WORKERS) < usual_ms * (1 + stretch) / 2;
}

void trials_find_caps(const struct trial_frames *trials, int swap_interval, struct caps *caps) {
    const double exact_share = 0.005;
    if (is_paced(trials)) {
        double least_ms = MIN_OF(outside_ms(trials, TRIAL_DELAYED), outside_ms(trials, TRIAL_LATE));
        caps->paced_ms = outside_ms(trials, TRIAL_CONTROL) - least_ms;
        caps->is_pace_exact = is_steady(trials, exact_share);
    }
    caps->waits_for_workers = has_busy_workers(trials) && workers_follow_frames(trials);
    caps->has_vsync = has_vsync(trials);
    caps->misses_refresh = caps->has_vsync && misses_refresh(trials, swap_interval);
    if (caps->has_vsync) {
        caps->present_ms = 0;
    } else if (trials[TRIAL_DRAINED].count > 0) {
        caps->present_ms = median(trials, TRIAL_DRAINED, WATCHED_PRESENT);
    }
}

/* The GPU's work */

static double waited_ms(const struct trial_frames *trials, size_t id) {
    return MAX_OF(median(trials, id, WATCHED_GPU_WAIT), median(trials, id, WATCHED_DRAIN));
}

/* An experiment makes calls of its own around each draw, which are no cost of the app's. */
static double api_ms(const struct trial_frames *trials, size_t id) {
    return waited_ms(trials, id) + MIN_OF(median(trials, id, WATCHED_DRIVER),
                                          median(trials, ABLATION_FULL, WATCHED_DRIVER));
}

/* With no draws, the GPU is left with dispatches, transfers and the draws that were spared. */
static void divide_leftover(const struct trial_frames *trials, size_t spared, double ms,
                            struct estimate *parts) {
    double dispatches_ms = median(trials, TRIAL_NO_DRAWS, WATCHED_DISPATCHES);
    parts[TOTAL_COMPUTE].ms = MIN_OF(dispatches_ms, ms);
    bool is_transfer = spared == 0 && dispatches_ms == 0;
    parts[is_transfer ? TOTAL_TRANSFER : TOTAL_UNATTRIBUTED].ms += ms - parts[TOTAL_COMPUTE].ms;
}

struct gpu_work trials_find_gpu_work(const struct trial_frames *trials,
                                     struct unaltered_draws unaltered) {
    struct gpu_work work = {{.refused = unaltered.refused}, true, UNKNOWN};
    struct estimate *parts = work.totals.parts;
    double floor_ms = MIN_OF(api_ms(trials, TRIAL_ONE_PRIMITIVE), api_ms(trials, ABLATION_FULL));
    double ablation_ms[ABLATION_COUNT];
    for (size_t ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        ablation_ms[ablation] = api_ms(trials, ablation) - floor_ms;
    }
    double units_ms[UNIT_COUNT];
    units_estimate(ablation_ms, units_ms);
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        parts[unit].ms = units_ms[unit];
    }
    /* A draw that keeps its shader passes for raster work. */
    if (unaltered.refused.count > 0) {
        parts[TOTAL_UNATTRIBUTED].ms = parts[TOTAL_RASTER].ms;
        parts[TOTAL_RASTER].ms = 0;
    }
    double leftover_ms = MIN_OF(waited_ms(trials, TRIAL_NO_DRAWS), floor_ms);
    divide_leftover(trials, unaltered.spared, leftover_ms, parts);
    /* No experiment cuts the vertices of a display list. */
    double lists_ms = MIN_OF(median(trials, TRIAL_NO_DRAWS, WATCHED_LISTS), floor_ms - leftover_ms);
    double uploads_ms =
        MIN_OF(median(trials, TRIAL_NO_DRAWS, WATCHED_UPLOADS), floor_ms - leftover_ms - lists_ms);
    parts[TOTAL_VERTEX].ms += lists_ms;
    parts[TOTAL_TRANSFER].ms += uploads_ms;
    parts[TOTAL_DRIVER].ms = floor_ms - leftover_ms - lists_ms - uploads_ms;

    /* Each part is a difference of two trials. */
    const struct trial_frames *full = &trials[ABLATION_FULL];
    struct watch_summary summary = watch_sum_up(full->frames, full->count, HITCH_LEFT_OUT);
    double margin_ms = summary.margin[WATCHED_DRIVER] + summary.margin[WATCHED_GPU_WAIT];
    work.totals.whole.margin_ms = margin_ms;
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        parts[part].margin_ms = MIN_OF(margin_ms, parts[part].ms);
        work.totals.whole.ms += parts[part].ms;
    }
    return work;
}
