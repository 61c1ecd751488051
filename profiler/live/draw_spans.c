#include "profiler/live/draw_spans.h"

#include "base/number.h"

#include <assert.h>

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

struct draw_spans draw_spans_plan(const struct draw_spans *last, size_t draw_count) {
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
        double size = draw_count <= MAX_DRAW_SPANS ? 1 : share * (MAX_DRAW_SPANS - 1);
        if (plan.count == 0 || ((filled >= 1 || size >= 1) && plan.count < MAX_DRAW_SPANS)) {
            plan.count++;
            filled = 0;
        }
        filled += size;
        plan.ends[plan.count - 1] = draw + 1;
    }
    return plan;
}

struct picked_draw draw_spans_pick(const struct draw_spans *spans, double share) {
    assert(spans->count > 0);
    double left_ms = share * draw_spans_total_ms(spans);
    size_t span = 0;
    while (span + 1 < spans->count && left_ms >= spans->ms[span]) {
        left_ms -= spans->ms[span++];
    }
    double ms = ms_per_draw(spans, span);
    size_t draw = first_draw(spans, span) + (ms > 0 ? (size_t)(left_ms / ms) : 0);
    return (struct picked_draw){MIN_OF(draw, spans->ends[span] - 1), ms};
}
