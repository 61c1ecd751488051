#include "profiler/live/culprits.h"

#include "base/number.h"

#include <string.h>

static struct culprit of_calls(const char *function, uint64_t count, double ms) {
    struct culprit culprit = {.ms = ms};
    text_format(culprit.name, sizeof culprit.name, "%llu call%s of %s", (unsigned long long)count,
                count == 1 ? "" : "s", function);
    return culprit;
}

static struct culprit find_function(const struct call_table *calls, bool moves_data) {
    const struct call_row *costliest = NULL;
    ARRAY_FOR_EACH (row, &calls->rows) {
        if (row->work != CALL_WAITS && (row->work == CALL_MOVES_DATA) == moves_data &&
            (!costliest || row->ms > costliest->ms)) {
            costliest = row;
        }
    }
    return costliest ? of_calls(costliest->name, costliest->calls, costliest->ms)
                     : (struct culprit){0};
}

void culprits_find_calls(struct culprit *culprits, const struct call_table *calls) {
    culprits[COST_CALLS] = find_function(calls, false);
    culprits[COST_UPLOADS] = find_function(calls, true);
}

/* A draw's time that is in none of its units stands for UNIT_NONE. */
static double unit_ms(const struct profile_cost *cost, enum unit unit) {
    if (unit == UNIT_NONE) {
        return number_known(cost->units[UNIT_FRAGMENT]) ? 0 : cost->ms - units_sum(cost->units);
    }
    return number_known(cost->units[unit]) ? cost->units[unit] : 0;
}

static void add_origin(struct culprit *culprit, const struct frame_event *event) {
    if (event->origin) {
        culprit->origin = *event->origin;
        text_format_more(culprit->name, sizeof culprit->name, " in %s",
                         origin_describe(event->origin).text);
    }
}

/* One draw if it stands out among those of its program, and else all of them. */
static struct culprit find_draws(const struct profile *profile, const struct frame_summary *summary,
                                 enum unit unit) {
    const struct profile_label *program = NULL;
    ARRAY_FOR_EACH (label, &profile->labels) {
        double most_ms = program ? unit_ms(&program->cost, unit) : 0;
        if ((*label)->kind == LABEL_PROGRAM && unit_ms(&(*label)->cost, unit) > most_ms) {
            program = *label;
        }
    }
    struct culprit culprit = {0};
    for (size_t i = 0; program && i < profile->draw_count; i++) {
        const struct profile_event *draw = &profile->draws[i];
        if (draw->labels[LABEL_PROGRAM] == program && unit_ms(&draw->cost, unit) > culprit.ms) {
            culprit = (struct culprit){.draw = i + 1, .ms = unit_ms(&draw->cost, unit)};
        }
    }
    if (culprit.draw && 2 * culprit.ms > unit_ms(&program->cost, unit)) {
        text_format(culprit.name, sizeof culprit.name, "draw %zu (%s)", culprit.draw,
                    program->name);
    } else if (culprit.draw) {
        culprit.ms = unit_ms(&program->cost, unit);
        text_format(culprit.name, sizeof culprit.name, "%zu draws of %s, led by draw %zu",
                    program->cost.draw_count, program->name, culprit.draw);
    }
    if (culprit.draw && profile->draws[culprit.draw - 1].labels[LABEL_FUNCTION]) {
        add_origin(&culprit, frame_summary_draw(summary, culprit.draw));
    }
    return culprit;
}

/* The costliest event that is a dispatch, or that is none, with all others of the same call. */
static struct culprit find_others(const struct profile *profile,
                                  const struct frame_summary *summary, bool is_dispatch) {
    const struct profile_event *other = profile->others.items;
    const struct profile_event *costliest = NULL;
    const struct frame_event *costliest_event = NULL;
    ARRAY_FOR_EACH (event, &summary->events) {
        if (event->kind == FRAME_EVENT_DRAW) {
            continue;
        }
        if ((event->kind == FRAME_EVENT_DISPATCH) == is_dispatch &&
            (!costliest || other->cost.ms > costliest->cost.ms)) {
            costliest = other;
            costliest_event = event;
        }
        other++;
    }
    if (!costliest) {
        return (struct culprit){0};
    }
    uint64_t count = 0;
    double ms = 0;
    ARRAY_FOR_EACH (each, &profile->others) {
        if (strcmp(each->call, costliest->call) == 0) {
            count++;
            ms += each->cost.ms;
        }
    }
    struct culprit culprit = of_calls(costliest->call, count, ms);
    if (count > 1 && costliest_event->origin) {
        text_format_more(culprit.name, sizeof culprit.name, ", led by one");
    }
    add_origin(&culprit, costliest_event);
    return culprit;
}

void culprits_find_events(struct culprit *culprits, const struct profile *profile,
                          const struct frame_summary *summary) {
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        culprits[unit] = find_draws(profile, summary, unit);
    }
    culprits[COST_GPU] = find_draws(profile, summary, UNIT_NONE);
    culprits[COST_COMPUTE] = find_others(profile, summary, true);
    culprits[COST_TRANSFER] = find_others(profile, summary, false);
    /* Copies and mipmaps lie between the events, where only the running app's calls name them. */
    if (profile->between_ms > culprits[COST_TRANSFER].ms && culprits[COST_UPLOADS].name[0]) {
        culprits[COST_TRANSFER] = culprits[COST_UPLOADS];
    }
}
