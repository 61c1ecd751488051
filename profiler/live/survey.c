#include "profiler/live/survey.h"

#include "base/number.h"

static size_t first_draw(const struct survey *survey, size_t span) {
    return span ? survey->ends[span - 1] : 0;
}

static double ms_a_draw(const struct survey *survey, size_t span) {
    return survey->ms[span] / (double)(survey->ends[span] - first_draw(survey, span));
}

double survey_total_ms(const struct survey *survey) {
    double total_ms = 0;
    for (size_t span = 0; span < survey->span_count; span++) {
        total_ms += survey->ms[span];
    }
    return total_ms;
}

struct survey survey_plan(const struct survey *last, size_t draw_count) {
    /* The rest go by the number of draws, in case the time has moved. */
    const double share_by_time = 0.7;
    double total_ms = survey_total_ms(last);
    double by_time = total_ms > 0 ? share_by_time : 0;
    struct survey plan = {0};
    double filled = 0; /* a span takes 1 */
    size_t last_span = 0;
    for (size_t draw = 0; draw < draw_count; draw++) {
        last_span += last_span < last->span_count && draw == last->ends[last_span];
        double share = (1 - by_time) / (double)draw_count;
        if (by_time > 0 && last_span < last->span_count) {
            share += by_time * ms_a_draw(last, last_span) / total_ms;
        }
        double size = draw_count <= SURVEY_SPANS ? 1 : share * (SURVEY_SPANS - 1);
        if (plan.span_count == 0 ||
            ((filled >= 1 || size >= 1) && plan.span_count < SURVEY_SPANS)) {
            plan.span_count++;
            filled = 0;
        }
        filled += size;
        plan.ends[plan.span_count - 1] = draw + 1;
    }
    return plan;
}

struct survey_pick survey_pick(const struct survey *survey, double share) {
    double left_ms = share * survey_total_ms(survey);
    size_t span = 0;
    while (span + 1 < survey->span_count && left_ms >= survey->ms[span]) {
        left_ms -= survey->ms[span++];
    }
    double ms = ms_a_draw(survey, span);
    size_t draw = first_draw(survey, span) + (ms > 0 ? (size_t)(left_ms / ms) : 0);
    return (struct survey_pick){MIN_OF(draw, survey->ends[span] - 1), ms};
}
