#include "profiler/live/likely_limit.h"

#include "base/number.h"
#include "base/text.h"

/* What is shown stays for as long as it has this share of the weight of its challenger. */
static const double staying_share = 0.7;

enum {
    DISSENTS_TO_CHANGE = 3,
};

void limit_watch_note(struct limit_watch *watch, const struct frame_duration *time,
                      unsigned experiment_mask) {
    if (watch->experiments != experiment_mask) {
        *watch = (struct limit_watch){experiment_mask};
    }
    pacing_add(&watch->pacing, time);
}

/* The loads cover only draws, and may lag behind the GPU's time. */
static struct gpu_work find_gpu_work(double gpu_ms, double driver_ms,
                                     const struct limit_hints *hints) {
    struct gpu_work work = {totals_unknown(), false, UNKNOWN};
    if (!number_known(gpu_ms)) {
        return work;
    }
    work = (struct gpu_work){{.whole = {gpu_ms}}, hints->gpu_time_includes_calls, UNKNOWN};
    struct estimate *parts = work.totals.parts;
    double draws_ms = units_sum(hints->units_ms);
    double left_ms = gpu_ms;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (hints->units_ms[unit] > 0) {
            parts[unit].ms = hints->units_ms[unit] * MIN_OF(gpu_ms / draws_ms, 1);
            left_ms -= parts[unit].ms;
        }
    }
    parts[TOTAL_DRIVER].ms = work.includes_calls ? CLAMP(left_ms, 0, driver_ms) : 0;
    parts[TOTAL_UNATTRIBUTED].ms = MAX_OF(left_ms - parts[TOTAL_DRIVER].ms, 0);
    return work;
}

static struct evidence gather_evidence(const struct limit_watch *watch,
                                       const struct limit_hints *hints) {
    const double busy_gpu = 0.9;
    size_t count = MIN_OF(watch->added, COUNT_OF(watch->frames));
    struct evidence evidence = {watch_sum_up(watch->frames, count, HITCH_LEFT_OUT)};
    const double *means = evidence.watch.mean;
    double gpu_ms = watch_median(watch->frames, count, WATCHED_GPU);
    evidence.gpu = find_gpu_work(gpu_ms, means[WATCHED_DRIVER], hints);
    evidence.caps.has_vsync = hints->has_vsync && !(gpu_ms > busy_gpu * means[WATCHED_BUSY]);
    /* Without a trial, a wait is put down to other threads only if they work for about as long. */
    double workers_ms = means[WATCHED_WORKERS];
    evidence.caps.waits_for_workers = workers_ms > 0.75 * means[WATCHED_BLOCKED];
    return evidence;
}

/* Of the busy time. The GPU's costs stand for the whole GPU. */
static double share_of(const struct judgement *judgement, enum cost cost) {
    double ms = cost < GPU_COST_COUNT ? judgement->gpu_weight_ms : judgement->weights_ms[cost];
    return MIN_OF(ms / judgement->busy_ms, 1);
}

static enum cost find_challenger(const struct limit_watch *watch, const struct judgement *judgement,
                                 double idle_share) {
    bool was_idle = watch->has_leader && watch->leader == COST_IDLE;
    /* A compositor's frame callback is an event, and comes only once the GPU has finished. */
    bool awaits_gpu = judgement->gpu_ms > staying_share * judgement->frame_ms;
    if (!awaits_gpu && idle_share > (was_idle ? 0.4 : 0.5)) {
        return COST_IDLE;
    }
    enum cost leader = judgement->doubt == DOUBT_NOT_APPLIED ? COST_GPU : judgement->leader;
    bool is_hud_larger = share_of(judgement, COST_HUD) > share_of(judgement, leader);
    return is_hud_larger && leader != COST_VSYNC ? COST_HUD : leader;
}

static bool holds_its_own(const struct judgement *judgement, enum cost holder,
                          enum cost challenger) {
    if (holder == challenger) {
        return true;
    }
    if (holder == COST_IDLE || challenger == COST_IDLE || challenger == COST_VSYNC) {
        return false;
    }
    if (holder < GPU_COST_COUNT && challenger < GPU_COST_COUNT) {
        return judgement->weights_ms[holder] >= staying_share * judgement->weights_ms[challenger];
    }
    return share_of(judgement, holder) >= staying_share * share_of(judgement, challenger);
}

/* A challenger that is not let in is named as the peer. The GPU's units are not each other's. */
static enum cost choose_peer(const struct limit_watch *watch, const struct judgement *judgement,
                             enum cost challenger) {
    enum cost candidates[] = {watch->peer, challenger, judgement->peer};
    for (size_t i = 0; i < COUNT_OF(candidates) && watch->leader < COST_LIMITER; i++) {
        enum cost peer = candidates[i] < GPU_COST_COUNT ? COST_GPU : candidates[i];
        bool is_leader = peer == (watch->leader < GPU_COST_COUNT ? COST_GPU : watch->leader);
        if (peer >= COST_LIMITER || is_leader) {
            continue;
        }
        bool is_hidden_gpu =
            peer == COST_GPU && judgement->gpu_ms > staying_share * judgement->busy_ms;
        if (i > 0 || is_hidden_gpu ||
            share_of(judgement, peer) > 0.6 * share_of(judgement, watch->leader)) {
            return peer;
        }
    }
    return COST_NONE;
}

/* A unit is named once it leads clearly, and only for as long as it leads at all. */
static bool stands_out(const struct limit_watch *watch, const struct judgement *judgement) {
    const double clear_lead = 1.25;
    double lead = watch->names_unit ? 1 : clear_lead;
    const double *ms = judgement->weights_ms;
    for (enum cost cost = 0; cost < GPU_COST_COUNT; cost++) {
        if (cost != watch->leader && lead * ms[cost] > ms[watch->leader]) {
            return false;
        }
    }
    return true;
}

static void describe(struct limit_watch *watch, const struct judgement *judgement) {
    struct likely_limit *shown = &watch->shown;
    enum cost leader = watch->leader;
    bool has_unit = leader < GPU_COST_COUNT && leader != COST_GPU;
    watch->names_unit = has_unit && stands_out(watch, judgement);
    text_format(shown->text, sizeof shown->text, "%s",
                cost_types[has_unit ? COST_GPU : leader].noun);
    if (watch->names_unit) {
        text_format_more(shown->text, sizeof shown->text, " (%s)", cost_types[leader].label);
    }
    if (watch->peer != COST_NONE) {
        text_format_more(shown->text, sizeof shown->text, ", and %s", cost_types[watch->peer].noun);
    }
    shown->share = leader == COST_IDLE ? UNKNOWN : share_of(judgement, leader);
}

void limit_watch_judge(struct limit_watch *watch, const struct watched_frame *frame,
                       const struct limit_hints *hints) {
    watch->frames[watch->added++ % COUNT_OF(watch->frames)] = *frame;
    struct evidence evidence = gather_evidence(watch, hints);
    struct judgement judgement = judge(&evidence);
    enum cost challenger = find_challenger(watch, &judgement, hints->idle_share);
    bool is_thin = judgement.doubt == DOUBT_FEW_FRAMES || judgement.doubt == DOUBT_UNSTEADY;
    if (is_thin && challenger != COST_IDLE && !watch->has_leader) {
        return;
    }
    bool stays = watch->has_leader && holds_its_own(&judgement, watch->leader, challenger);
    watch->dissents = stays ? 0 : watch->dissents + 1;
    if (!watch->has_leader || watch->dissents >= DISSENTS_TO_CHANGE) {
        watch->has_leader = !is_thin || challenger == COST_IDLE;
        watch->leader = challenger;
        watch->peer = COST_NONE;
        watch->names_unit = false;
        watch->dissents = 0;
    }
    if (!watch->has_leader) {
        watch->shown = (struct likely_limit){0};
    } else if (watch->dissents == 0) {
        watch->peer = choose_peer(watch, &judgement, challenger);
        describe(watch, &judgement);
    }
}

double limit_watch_calls_ms(const struct limit_watch *watch, double draws) {
    size_t count = MIN_OF(watch->added, COUNT_OF(watch->frames));
    if (count < JUDGEMENT_MIN_FRAMES) {
        return UNKNOWN;
    }
    double growth = draws / MAX_OF(watch_mean(watch->frames, count, WATCHED_DRAWS), 1);
    return watch_mean(watch->frames, count, WATCHED_DRIVER) * MAX_OF(growth, 1);
}
