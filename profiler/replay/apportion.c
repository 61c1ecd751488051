#include "profiler/replay/apportion.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    NO_UNIT = UNIT_COUNT, /* the cost of a draw's calls, and what no ablation applied to */
    COLUMNS,
    FITTING_STEPS = 12,
};

struct row {
    struct profile_event *draw;
    double ms[COLUMNS];
};

static bool can_load(const struct event_timings *event, enum unit unit) {
    return !(unit == UNIT_TEXTURE && !event->has_textures) &&
           !(unit == UNIT_RASTER && event->setup_share == 1) &&
           !(unit == UNIT_VERTEX && event->is_one_quad);
}

/* An estimate of 0 may be noise, so each unit that the draw can load starts with a trace. */
static struct row seed_row(const struct event_timings *event, struct profile_event *draw) {
    const struct profile_cost *cost = &draw->cost;
    double trace_ms = cost->ms / 100;
    struct row row = {draw};
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (number_known(cost->units[unit]) && can_load(event, unit)) {
            row.ms[unit] = MAX_OF(cost->units[unit], trace_ms);
        }
    }
    row.ms[NO_UNIT] = MAX_OF(cost->ms - units_sum(row.ms), trace_ms);
    return row;
}

static double ratio(double wanted, double actual) {
    return actual > 0 ? wanted / actual : 0;
}

static void scale_to_draw(struct row *row) {
    double factor = ratio(row->draw->cost.ms, units_sum(row->ms) + row->ms[NO_UNIT]);
    for (size_t column = 0; column < COLUMNS; column++) {
        row->ms[column] *= factor;
    }
}

/* Iterative proportional fitting: rows sum to their draws' times, and columns to `wanted`. */
static void fit(struct row *rows, size_t count, const double *wanted) {
    for (int step = 0; step < FITTING_STEPS; step++) {
        double sums[COLUMNS] = {0};
        for (size_t i = 0; i < count; i++) {
            for (size_t column = 0; column < COLUMNS; column++) {
                sums[column] += rows[i].ms[column];
            }
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t column = 0; column < COLUMNS; column++) {
                rows[i].ms[column] *= ratio(wanted[column], sums[column]);
            }
            scale_to_draw(&rows[i]);
        }
    }
}

static void set_known_units(struct profile_cost *cost, const double *ms, double factor) {
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        cost->units[unit] = number_known(cost->units[unit]) ? ms[unit] * factor : UNKNOWN;
    }
}

static void share_rest(const struct ladder *ladder, double scale, struct row *rows, size_t count) {
    double draws_ms = 0;
    for (size_t i = 0; i < count; i++) {
        draws_ms += rows[i].draw->cost.ms;
    }
    double parts[TOTAL_COUNT];
    ladder_divide(ladder, 0, parts);
    scale = MIN_OF(scale, ratio(draws_ms, units_sum(parts)));
    double wanted[COLUMNS];
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        wanted[unit] = parts[unit] * scale;
    }
    wanted[NO_UNIT] = MAX_OF(draws_ms - units_sum(wanted), 0);
    fit(rows, count, wanted);
    for (size_t i = 0; i < count; i++) {
        struct profile_event *draw = rows[i].draw;
        set_known_units(&draw->cost, rows[i].ms, 1);
        /* It keeps its bound only if the whole frame bears its own readings out. */
        if (units_bound(draw->cost.units, draw->cost.ms, 0) != draw->bound) {
            draw->bound = UNIT_NONE;
        }
    }
}

/* By how much the totals have been scaled since the ladder gave them. */
static double scale_of(const struct ladder *ladder, const struct totals *totals) {
    double ladder_ms = ladder_read_backs_ms(ladder);
    for (size_t portion = 0; portion <= ladder->apart_count; portion++) {
        ladder_ms += ladder_divide(ladder, portion, (double[TOTAL_COUNT]){0});
    }
    return ratio(totals->whole.ms, ladder_ms);
}

/* The draw's time rests on more readings than its portion's, so the totals follow it. */
static void take_portion(const struct ladder *ladder, size_t portion, double scale,
                         struct profile_cost *cost, struct totals *totals) {
    double parts[TOTAL_COUNT];
    double factor = ratio(cost->ms, ladder_divide(ladder, portion, parts));
    set_known_units(cost, parts, factor);
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        double added_ms = MAX_OF(parts[unit] * (factor - scale), -totals->parts[unit].ms);
        totals->parts[unit].ms += added_ms;
        totals->whole.ms += added_ms;
    }
}

void apportion_units(const struct ladder *ladder, const struct timings *timings,
                     struct profile *profile) {
    /* Without memory the cheap draws keep their own estimates. */
    struct row *rows = calloc(profile->draw_count + 1, sizeof *rows);
    size_t row_count = 0;
    double scale = scale_of(ladder, &profile->totals);
    size_t portion = 0;
    struct profile_event *next_draw = profile->draws;
    for (size_t i = 0; i < timings->event_count; i++) {
        const struct event_timings *event = &timings->events[i];
        struct profile_event *draw = event->kind == FRAME_EVENT_DRAW ? next_draw++ : NULL;
        bool is_apart = portion < ladder->apart_count && ladder->portions[portion + 1].event == i;
        portion += is_apart;
        if (draw && is_apart) {
            take_portion(ladder, portion, scale, &draw->cost, &profile->totals);
            draw->bound = timings_find_bound(timings, event, &draw->cost);
        } else if (draw && rows) {
            rows[row_count++] = seed_row(event, draw);
        }
    }
    share_rest(ladder, scale, rows, row_count);
    free(rows);
    totals_scale_to(&profile->totals, profile->frame_ms);
}
