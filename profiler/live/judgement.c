#include "profiler/live/judgement.h"

#include "base/number.h"

/* A cost that is at least this share of the leader is its peer. */
static const double near_tie = 0.8;

static double relative_margin(struct estimate estimate) {
    return estimate.ms > 0 ? number_or_zero(estimate.margin_ms) / estimate.ms : 0;
}

/* A part is as uncertain, in proportion, as the measurement that it was taken from. */
static double find_relative_margin(const struct evidence *evidence, enum cost cost) {
    static const enum watched sources[COST_COUNT] = {
        [COST_UPLOADS] = WATCHED_UPLOADS, [COST_CALLS] = WATCHED_DRIVER,
        [COST_PRESENT] = WATCHED_PRESENT, [COST_APP] = WATCHED_APP,
        [COST_WORKERS] = WATCHED_BLOCKED, [COST_BLOCKED] = WATCHED_BLOCKED,
        [COST_WAITS] = WATCHED_BUSY,      [COST_LIMITER] = WATCHED_BUSY,
        [COST_VSYNC] = WATCHED_BUSY,      [COST_HUD] = WATCHED_HUD,
        [COST_IDLE] = WATCHED_IDLE,
    };
    const struct totals *totals = &evidence->gpu.totals;
    if (cost < GPU_COST_COUNT) {
        return relative_margin(cost < COST_COMMANDS ? totals->parts[cost] : totals->whole);
    }
    const struct watch_summary *watch = &evidence->watch;
    return relative_margin(
        (struct estimate){watch->mean[sources[cost]], watch->margin[sources[cost]]});
}

static void weigh(const struct ledger *ledger, struct judgement *judgement) {
    const double noticed_wait = 0.05;
    bool is_waited_for = ledger->waited_ms >= noticed_wait * judgement->busy_ms;
    /* Under a limiter, the question is what would hold the frame up without it. */
    bool holds_frame_up = ledger->ms[COST_LIMITER] > 0 ||
                          ledger_gpu_takes(ledger, is_waited_for ? BUSY_GPU : SATURATED_GPU);
    /* A replay that outlasts the frame has only run at a slower moment. */
    double work_ms = MIN_OF(ledger->gpu_ms, judgement->frame_ms);
    judgement->gpu_weight_ms = MAX_OF(ledger->waited_ms, holds_frame_up ? work_ms : 0);
    ledger_spread_over_gpu(ledger, work_ms, judgement->gpu_shares_ms);
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        double ms = ledger->ms[cost];
        judgement->weights_ms[cost] = ms;
        judgement->parts[cost] =
            (struct estimate){ms, MIN_OF(find_relative_margin(ledger->evidence, cost), 1) * ms};
    }
    ledger_spread_over_gpu(ledger, judgement->gpu_weight_ms, judgement->weights_ms);
}

static double weight_of(const struct judgement *judgement, enum limit limit) {
    double ms = 0;
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        ms += cost_types[cost].limit == limit ? judgement->weights_ms[cost] : 0;
    }
    return ms;
}

/* Among the costs before `end`: the largest one of the weightiest limit. COST_NONE for none. */
static enum cost find_largest(const struct judgement *judgement, enum cost end, enum limit except) {
    enum cost largest = COST_NONE;
    double largest_ms = 0;
    for (enum cost cost = 0; cost < end; cost++) {
        enum limit limit = cost_types[cost].limit;
        double ms = weight_of(judgement, limit);
        if (end == GPU_COST_COUNT && limit != LIMIT_TRANSFER) {
            ms = judgement->weights_ms[cost];
        }
        bool is_alike = largest != COST_NONE && limit == cost_types[largest].limit;
        if (limit != except &&
            (is_alike ? judgement->weights_ms[cost] > judgement->weights_ms[largest]
                      : ms > largest_ms)) {
            largest = cost;
            largest_ms = ms;
        }
    }
    return largest;
}

static double weight_with_kin(const struct judgement *judgement, enum cost cost) {
    return cost == COST_NONE ? 0 : weight_of(judgement, cost_types[cost].limit);
}

/* The CPU's costs are held against the whole of the GPU's. */
static enum cost find_leader(const struct evidence *evidence, const struct judgement *judgement) {
    double limiter_ms = judgement->weights_ms[COST_LIMITER];
    double vsync_ms = evidence->caps.misses_refresh ? 0 : judgement->weights_ms[COST_VSYNC];
    if (limiter_ms > 0 || vsync_ms > 0) {
        return limiter_ms > vsync_ms ? COST_LIMITER : COST_VSYNC;
    }
    enum cost largest = find_largest(judgement, COST_LIMITER, LIMIT_NONE);
    if (judgement->gpu_weight_ms > weight_with_kin(judgement, largest)) {
        return find_largest(judgement, GPU_COST_COUNT, LIMIT_NONE);
    }
    return largest == COST_NONE ? COST_APP : largest;
}

static double margin_of(const struct evidence *evidence, const struct judgement *judgement,
                        enum cost cost) {
    return find_relative_margin(evidence, cost) * judgement->weights_ms[cost];
}

static enum cost find_peer(const struct ledger *ledger, const struct judgement *judgement) {
    enum cost leader = judgement->leader;
    enum cost next = judgement->next;
    if (leader >= COST_LIMITER) {
        return COST_NONE;
    }
    double leader_ms = weight_with_kin(judgement, leader);
    if (next != COST_NONE) {
        bool is_across = leader < GPU_COST_COUNT && next >= GPU_COST_COUNT;
        double own_ms = is_across ? MAX_OF(judgement->gpu_weight_ms, leader_ms) : leader_ms;
        double margin_ms = MAX_OF(margin_of(ledger->evidence, judgement, leader),
                                  margin_of(ledger->evidence, judgement, next));
        if (weight_with_kin(judgement, next) >=
            CLAMP(own_ms - margin_ms, own_ms / 2, near_tie * own_ms)) {
            return next;
        }
    }
    /* A GPU that the CPU hides would hold the frame up as soon as the CPU were a little faster. */
    if (leader < GPU_COST_COUNT ||
        !(ledger_gpu_takes(ledger, near_tie) || judgement->gpu_weight_ms >= near_tie * leader_ms)) {
        return COST_NONE;
    }
    enum cost largest = 0;
    for (enum cost cost = 0; cost < GPU_COST_COUNT; cost++) {
        largest = ledger->shares_ms[cost] > ledger->shares_ms[largest] ? cost : largest;
    }
    return cost_types[largest].limit == cost_types[leader].limit ? COST_NONE : largest;
}

/* No frame can be much shorter than the GPU's work on it, once the backlog has been counted. */
static bool has_scene_changed(const struct ledger *ledger) {
    const double max_ratio = 1.5;
    const double few_draws = 2;
    const struct watch_summary *watch = &ledger->evidence->watch;
    double draws = ledger->evidence->gpu.draws;
    double frame_ms = watch->mean[WATCHED_BUSY] + watch->mean[WATCHED_IDLE];
    return number_known(draws) &&
           (draws > max_ratio * watch->most[WATCHED_DRAWS] + few_draws ||
            max_ratio * draws + few_draws < watch->least[WATCHED_DRAWS] ||
            ledger->gpu_ms - ledger->shares_ms[COST_COMMANDS] > 2 * frame_ms);
}

/* The time that could not be split is fragment or raster time, and might tip the scales. */
static bool lacks_deciding_experiment(const struct judgement *judgement) {
    const double *ms = judgement->weights_ms;
    enum cost leader = judgement->leader;
    double rival_ms = MAX_OF(leader == COST_FRAGMENT ? 0 : ms[COST_FRAGMENT],
                             leader == COST_RASTER ? 0 : ms[COST_RASTER]);
    return leader == COST_GPU ||
           (leader < GPU_COST_COUNT && ms[COST_GPU] > (1 - near_tie) * ms[leader] &&
            rival_ms + ms[COST_GPU] > weight_with_kin(judgement, leader));
}

/* A drift in speed widens every margin, but does not change an order that is plain. */
static bool is_unsteady(const struct evidence *evidence, const struct judgement *judgement) {
    const double wide_margin = 0.5;
    const double plain_lead = 2.5;
    /* A worker that was short of the CPU, and has ended, looks much like one that slept. */
    const double *ms = judgement->weights_ms;
    if (judgement->leader == COST_BLOCKED && ms[COST_WORKERS] > ms[COST_BLOCKED] / 3) {
        return true;
    }
    double margin = find_relative_margin(evidence, judgement->leader);
    double leader_ms = weight_with_kin(judgement, judgement->leader);
    double next_ms = weight_with_kin(judgement, judgement->next);
    bool is_plain = margin < 1 && leader_ms >= plain_lead * next_ms;
    return margin > wide_margin && (1 - margin) * leader_ms <= next_ms && !is_plain;
}

static enum doubt find_doubt(const struct ledger *ledger, const struct judgement *judgement) {
    if (ledger->evidence->watch.frames < JUDGEMENT_MIN_FRAMES) {
        return DOUBT_FEW_FRAMES;
    }
    if (judgement->leader >= COST_LIMITER) {
        return DOUBT_NONE;
    }
    if (has_scene_changed(ledger)) {
        return DOUBT_SCENE_CHANGED;
    }
    if (judgement->leader == COST_WAITS) {
        return DOUBT_UNEXPLAINED;
    }
    if (lacks_deciding_experiment(judgement)) {
        return DOUBT_NOT_APPLIED;
    }
    return is_unsteady(ledger->evidence, judgement) ? DOUBT_UNSTEADY : DOUBT_NONE;
}

struct judgement judge(const struct evidence *evidence) {
    struct ledger ledger = ledger_fill(evidence);
    const double *ms = ledger.ms;
    struct judgement judgement = {
        .frame_ms = evidence->watch.mean[WATCHED_BUSY] + ms[COST_IDLE],
        .busy_ms = evidence->watch.mean[WATCHED_BUSY],
        .gpu_ms = number_known(evidence->gpu.totals.whole.ms) ? ledger.gpu_ms : UNKNOWN,
    };
    double cpu_ms = judgement.busy_ms - ms[COST_LIMITER] - ms[COST_VSYNC] - ms[COST_HUD];
    judgement.work_ms = MAX_OF(cpu_ms, ledger.gpu_ms);
    weigh(&ledger, &judgement);
    judgement.leader = find_leader(evidence, &judgement);
    enum limit limit = cost_types[judgement.leader].limit;
    judgement.next = find_largest(&judgement, COST_LIMITER, limit);
    judgement.peer = find_peer(&ledger, &judgement);
    judgement.doubt = find_doubt(&ledger, &judgement);
    judgement.limit = judgement.doubt ? LIMIT_UNKNOWN : limit;
    return judgement;
}

struct estimate judgement_part(const struct judgement *judgement, enum limit limit) {
    struct estimate sum = {0};
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        if (cost_types[cost].limit == limit) {
            sum.ms += judgement->parts[cost].ms;
            sum.margin_ms += judgement->parts[cost].margin_ms;
        }
    }
    return sum;
}

/* Work on one processor saves time only until the other one holds the frame up. */
double judgement_saving_ms(const struct judgement *judgement, enum cost cost) {
    double waited_ms = 0;
    for (enum cost each = 0; each < GPU_COST_COUNT; each++) {
        waited_ms += judgement->parts[each].ms;
    }
    double room_ms = judgement->busy_ms - number_or_zero(judgement->gpu_ms);
    return MIN_OF(judgement->weights_ms[cost],
                  cost < GPU_COST_COUNT ? waited_ms : MAX_OF(room_ms, 0));
}
