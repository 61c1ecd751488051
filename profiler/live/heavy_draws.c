#include "profiler/live/heavy_draws.h"

#include "base/number.h"

#include <string.h>

/* Each ablation of a probe that keeps one of these also keeps those before it. */
static const enum unit kept_longest[UNIT_COUNT] = {UNIT_VERTEX, UNIT_RASTER, UNIT_FRAGMENT,
                                                   UNIT_TEXTURE};

static double scratch_ms(const struct heavy_reading *reading) {
    return reading->ablated_ms[UNIT_COUNT - 1];
}

static struct heavy_reading read_units(const double *units) {
    struct heavy_reading reading = {0};
    double ms = 0;
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        ms += units[kept_longest[i]];
        reading.ablated_ms[i] = ms;
    }
    return reading;
}

static void split_reading(const struct heavy_reading *reading, double *units) {
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        units[kept_longest[i]] = reading->ablated_ms[i] - (i ? reading->ablated_ms[i - 1] : 0);
    }
}

/* Other work on the machine only ever adds time, and it seldom spares all of one probe. */
static struct heavy_reading quickest(const struct heavy_draw *heavy) {
    struct heavy_reading least = heavy->recent[0];
    for (size_t probe = 1; probe < MIN_OF(heavy->probes, (size_t)RECENT_PROBES); probe++) {
        const struct heavy_reading *reading = &heavy->recent[probe];
        for (size_t i = 0; i < UNIT_COUNT; i++) {
            least.ablated_ms[i] = MIN_OF(least.ablated_ms[i], reading->ablated_ms[i]);
        }
        least.real_ms = MIN_OF(least.real_ms, reading->real_ms);
        least.draw_ms = MIN_OF(least.draw_ms, reading->draw_ms);
    }
    return least;
}

double heavy_draw_units(const struct heavy_draw *heavy, double *units) {
    struct heavy_reading least = quickest(heavy);
    struct probe_result result = {.real_ms = least.real_ms, .setup_share = heavy->setup_share};
    split_reading(&least, result.units);
    probe_result_units(&result, units);
    return least.draw_ms;
}

bool heavy_draw_is_confirmed(const struct heavy_draw *heavy) {
    return heavy->probes > 1;
}

static bool may_be_same(uint32_t id, uint32_t other) {
    return !id || !other || id == other;
}

static bool resembles(const struct heavy_draw *heavy, struct picked_draw draw) {
    return may_be_same(heavy->order.shaders, draw.shaders) &&
           may_be_same(heavy->order.state, draw.state) &&
           (!times_differ(heavy->order.expected_ms, draw.ms, 2) ||
            !times_differ(quickest(heavy).real_ms, draw.ms, 2));
}

struct heavy_draw *heavy_draws_find(struct heavy_draws *known, struct pick pick, size_t draws) {
    size_t max_shift = 2 + draws / 20;
    size_t draw = pick.draw.first;
    struct heavy_draw *nearest = NULL;
    for (size_t i = 0; i < MIN_OF(known->added, (size_t)UNIT_STRATA); i++) {
        struct heavy_draw *heavy = &known->items[i];
        size_t shift = MAX_OF(heavy->order.draw, draw) - MIN_OF(heavy->order.draw, draw);
        /* Where the frame has the same draws, a neighbour is another draw. */
        bool is_same = shift == 0 || (heavy->draws != draws && shift <= max_shift);
        if (heavy->order.lane == pick.lane && is_same && resembles(heavy, pick.draw)) {
            nearest = heavy;
            max_shift = shift;
        }
    }
    return nearest;
}

static void add_reading(struct heavy_draw *heavy, struct heavy_reading reading) {
    heavy->recent[heavy->probes++ % RECENT_PROBES] = reading;
}

/* Each band has all of the draw's vertex work, but only its own pixels. */
static void spread_over_strips(struct heavy_draw *heavy, struct probe_band band,
                               const double *units) {
    for (size_t strip = band.first; strip < band.end; strip++) {
        for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
            size_t strips = unit == UNIT_VERTEX ? PROBE_STRIPS : band.end - band.first;
            heavy->strips[strip][unit] = units[unit] / (double)strips;
        }
    }
}

static void add_whole(struct heavy_draw *heavy, const struct probe_result *result) {
    double units[UNIT_COUNT];
    struct heavy_reading reading = read_units(result->units);
    reading.draw_ms = probe_result_units(result, units);
    reading.real_ms = units_sum(units);
    add_reading(heavy, reading);
    heavy->order = result->order;
    heavy->setup_share = result->setup_share;
    if (heavy->probes == 1) {
        spread_over_strips(heavy, (struct probe_band){0, PROBE_STRIPS}, result->units);
    }
}

/*
 * Together the bands make a probe of the whole draw. It counts once for each, since it has taken
 * as long to come by, but one earlier probe stays in case a band was held up.
 */
static void join_bands(struct heavy_draw *heavy) {
    double units[UNIT_COUNT] = {0};
    for (size_t strip = 0; strip < PROBE_STRIPS; strip++) {
        for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
            units[unit] += heavy->strips[strip][unit];
        }
    }
    struct heavy_reading reading = read_units(units);
    struct heavy_reading before = quickest(heavy);
    if (scratch_ms(&reading) > 0 && scratch_ms(&before) > 0) {
        double growth = scratch_ms(&reading) / scratch_ms(&before);
        reading.real_ms = growth * before.real_ms;
        reading.draw_ms = growth * before.draw_ms;
        for (size_t i = 0; i < MIN_OF(heavy->bands, (size_t)RECENT_PROBES - 1); i++) {
            add_reading(heavy, reading);
        }
    }
    heavy->renewed = 0;
    heavy->bands = 0;
}

static void add_band(struct heavy_draw *heavy, const struct probe_result *result) {
    _Static_assert(PROBE_STRIPS == 8 * sizeof heavy->renewed, "each has a bit");
    struct probe_band band = result->order.band;
    spread_over_strips(heavy, band, result->units);
    for (size_t strip = band.first; strip < band.end; strip++) {
        heavy->renewed |= (uint64_t)1 << strip;
    }
    heavy->bands++;
    if (heavy->renewed == UINT64_MAX) {
        join_bands(heavy);
    }
}

struct heavy_draw *heavy_draws_add(struct heavy_draws *known, const struct probe_result *result,
                                   size_t draws) {
    const struct probe_order *order = &result->order;
    struct pick pick = {
        order->lane,
        {order->draw, .ms = order->expected_ms, .shaders = order->shaders, .state = order->state}};
    struct heavy_draw *heavy = heavy_draws_find(known, pick, draws);
    if (probe_band_exists(order->band)) {
        /* Where the spans could not tell that its state has changed, the bands must follow it. */
        pick.draw.state = 0;
        heavy = heavy ? heavy : heavy_draws_find(known, pick, draws);
        if (heavy) {
            add_band(heavy, result);
        }
        return heavy;
    }
    /* If its span was only held up, one hasty probe must not replace the earlier ones. */
    double units[UNIT_COUNT];
    probe_result_units(result, units);
    pick.draw.ms = units_sum(units);
    heavy = heavy ? heavy : heavy_draws_find(known, pick, draws);
    if (!heavy || heavy->order.draw != order->draw) {
        heavy = &known->items[known->added++ % UNIT_STRATA];
        *heavy = (struct heavy_draw){.draws = draws};
    }
    add_whole(heavy, result);
    return heavy;
}

void heavy_draws_forget(struct heavy_draws *known) {
    known->added = 0;
}

/* A strip that seems too costly may only have been held up. It is tried again, ever more seldom. */
static void note_stall(struct heavy_draw *heavy) {
    const size_t min_stalls = 16;
    heavy->stalls++;
    if (heavy->stalls >= min_stalls && __builtin_popcountll(heavy->stalls) == 1) {
        memset(heavy->strips[heavy->next_strip], 0, sizeof *heavy->strips);
    }
}

/* A strip is taken to cost at least the mean, since the draw may have moved into it. */
struct planned_band heavy_draw_plan_band(struct heavy_draw *heavy, double max_ms) {
    struct heavy_reading least = quickest(heavy);
    double vertex_ms = least.ablated_ms[0];
    double mean_ms = (scratch_ms(&least) - vertex_ms) / PROBE_STRIPS;
    struct planned_band plan = {{heavy->next_strip, heavy->next_strip}, ABLATION_COUNT * vertex_ms};
    for (; plan.band.end < PROBE_STRIPS; plan.band.end++) {
        const double *units = heavy->strips[plan.band.end];
        double ms = PROBE_DRAWS * MAX_OF(units_sum(units) - units[UNIT_VERTEX], mean_ms);
        if (plan.ms + ms > max_ms) {
            break;
        }
        plan.ms += ms;
    }
    if (!probe_band_exists(plan.band)) {
        note_stall(heavy);
    }
    return plan;
}

void heavy_draw_order_band(struct heavy_draw *heavy, struct probe_band band) {
    heavy->next_strip = band.end % PROBE_STRIPS;
}
