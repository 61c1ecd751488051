#include "cli/recording/flame_chart.h"

#include "base/number.h"

#include <string.h>

/* The spans that the last sample lies in, outermost first, as indices. */
struct open_spans {
    size_t items[CALL_STACK_MAX_FRAMES + 1];
    size_t count;
};

struct call_site_text flame_span_name(const struct flame_span *span) {
    if (!span->activity) {
        return call_site_name(&span->site);
    }
    struct call_site_text name;
    text_format(name.text, sizeof name.text, "%s", span->activity);
    return name;
}

static bool is_same_work(const struct flame_span *first, const struct flame_span *second) {
    return code_address_module(first->site.address) == code_address_module(second->site.address) &&
           strcmp(flame_span_name(first).text, flame_span_name(second).text) == 0;
}

static bool add_span(struct flame_chart *chart, struct open_spans *open, size_t depth,
                     const struct flame_span *span) {
    if (depth < open->count && is_same_work(&chart->spans.items[open->items[depth]], span)) {
        chart->spans.items[open->items[depth]].end_ns = span->end_ns;
        return true;
    }
    struct flame_span *added = ARRAY_PUSH(&chart->spans);
    if (added) {
        *added = *span;
        open->items[depth] = chart->spans.count - 1;
        open->count = depth + 1;
    }
    return added != NULL;
}

static bool add_sample(struct flame_chart *chart, struct open_spans *open,
                       const struct stack_sample *sample, struct flame_span span) {
    struct call_stack resolved;
    call_stack_resolve(&resolved, &sample->stack);
    size_t depth = 0;
    bool has_memory = true;
    for (; has_memory && depth < resolved.count; depth++) {
        span.site = resolved.sites[resolved.count - 1 - depth];
        has_memory = add_span(chart, open, depth, &span);
    }
    if (has_memory && (sample->activity != ACTIVITY_CODE || resolved.count == 0)) {
        span.site = (struct call_site){0};
        span.activity = *sample->call ? sample->call : activity_labels[sample->activity];
        has_memory = add_span(chart, open, depth++, &span);
    }
    open->count = depth;
    return has_memory;
}

bool flame_chart_build(struct flame_chart *chart, struct stack_samples samples, double frame_end_ns,
                       double *last_ns) {
    /* Nothing is known of a longer gap, so no span bridges it. */
    const double max_gap_ns = 100e3;
    struct open_spans open = {0};
    for (size_t i = 0; i < samples.count; i++) {
        const struct stack_sample *sample = &samples.items[i];
        double start_ns = frame_end_ns - (double)sample->offset_ns;
        struct flame_span span = {MAX_OF(start_ns, *last_ns), start_ns + (double)sample->ns};
        if (span.end_ns <= span.start_ns) {
            continue;
        }
        open.count = span.start_ns - *last_ns > max_gap_ns ? 0 : open.count;
        *last_ns = span.end_ns;
        if (!add_sample(chart, &open, sample, span)) {
            return false;
        }
    }
    return true;
}
