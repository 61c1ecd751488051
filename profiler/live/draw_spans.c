#include "profiler/live/draw_spans.h"

#include "base/number.h"

#include <assert.h>

enum {
    REACH = 4 /* of a pick, in draws; each that is weighed costs a wait */
};

static size_t first_draw(const struct draw_spans *spans, size_t span) {
    return span ? spans->ends[span - 1] : 0;
}

static double ms_per_draw(const struct draw_spans *spans, size_t span) {
    return spans->ms[span] / (double)(spans->ends[span] - first_draw(spans, span));
}

double draw_spans_total_ms(const struct draw_spans *spans) {
    double total_ms = 0;
    for (size_t span = 0; span < spans->count; span++) {
        total_ms += spans->ms[span];
    }
    return total_ms;
}

double draw_spans_draw_ms(const struct draw_spans *spans, size_t draw) {
    for (size_t span = 0; span < spans->count; span++) {
        if (draw < spans->ends[span]) {
            return ms_per_draw(spans, span);
        }
    }
    return 0;
}

struct draw_spans draw_spans_plan(const struct draw_spans *last, size_t draw_count,
                                  size_t max_spans) {
    assert(max_spans <= MAX_DRAW_SPANS);
    /* The rest of the spans are spread by the number of draws, in case other draws become slow. */
    const double share_by_time = 0.7;
    double total_ms = draw_spans_total_ms(last);
    double by_time = total_ms > 0 ? share_by_time : 0;
    struct draw_spans plan = {0};
    double filled = 0; /* a span takes 1 */
    size_t last_span = 0;
    for (size_t draw = 0; draw < draw_count; draw++) {
        last_span += last_span < last->count && draw == last->ends[last_span];
        double share = (1 - by_time) / (double)draw_count;
        if (by_time > 0 && last_span < last->count) {
            share += by_time * ms_per_draw(last, last_span) / total_ms;
        }
        double size = draw_count <= max_spans ? 1 : share * (double)(max_spans - 1);
        if (plan.count == 0 || ((filled >= 1 || size >= 1) && plan.count < max_spans)) {
            plan.count++;
            filled = 0;
        }
        filled += size;
        plan.ends[plan.count - 1] = draw + 1;
    }
    return plan;
}

void draw_spans_fit(struct draw_spans *spans, size_t draw_count) {
    while (spans->count > 0 && first_draw(spans, spans->count - 1) >= draw_count) {
        spans->count--;
    }
    if (spans->count > 0) {
        spans->ends[spans->count - 1] = draw_count;
    }
}

struct picked_draw draw_spans_pick(const struct draw_spans *spans, double at_ms, bool can_weigh) {
    assert(spans->count > 0);
    size_t span = 0;
    while (span + 1 < spans->count && at_ms >= spans->ms[span]) {
        at_ms -= spans->ms[span++];
    }
    double ms = ms_per_draw(spans, span);
    size_t first = first_draw(spans, span);
    size_t last = spans->ends[span] - 1;
    size_t draw = first + (ms > 0 ? (size_t)MIN_OF(at_ms / ms, (double)(last - first)) : 0);
    uint32_t shaders = first == last ? spans->shaders[span] : 0;
    uint32_t state = first == last ? spans->states[span] : 0;
    if (!can_weigh) {
        return (struct picked_draw){draw, draw, 0, ms, shaders, state};
    }
    /* A draw that is alone in its span stands out from its neighbours. */
    if (first == last) {
        return (struct picked_draw){draw, draw + REACH, ms / 3, ms, shaders, state};
    }
    size_t start = draw - MIN_OF(draw - first, (size_t)REACH);
    return (struct picked_draw){start, MIN_OF(draw + (size_t)2 * REACH, last),
                                at_ms - (double)(start - first) * ms, ms};
}

bool draw_spans_hide_a_draw(const struct draw_spans *spans, double min_ms, bool can_weigh) {
    size_t max_draws = can_weigh ? REACH + 1 : 1;
    for (size_t span = 0; span < spans->count; span++) {
        if (spans->ms[span] > min_ms && spans->ends[span] - first_draw(spans, span) > max_draws) {
            return true;
        }
    }
    return false;
}
