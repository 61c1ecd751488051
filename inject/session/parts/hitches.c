#include "inject/session/parts/hitches.h"

#include "base/real_time.h"
#include "profiler/hitch/log.h"

enum {
    LOADING_FRAMES = 10,
    MIN_LATER_FRAMES = 2,
    SHOWN_S = 10,
    MIN_SHOWN_S = 4, /* unless a hitch at least half as long follows */
};

static struct hitch_list list;
static uint64_t explained_frame;
static uint64_t explained_revision;
static enum hitch_cause explained_cause;

bool hitches_may_show(uint64_t index, double busy_ms) {
    const double min_ms = 8; /* half of a frame at 60 Hz */
    return index > LOADING_FRAMES && busy_ms >= min_ms;
}

static int count_votes(const struct history *history, const struct slow_frame *frame,
                       size_t from_age, size_t to_age) {
    int votes = 0;
    for (size_t age = from_age; age < to_age && age < history_count(history); age++) {
        const double *other = history_sample(history, age)->values;
        votes += lows_vote(frame->spent.busy_ms + frame->idle_ms, frame->spent.busy_ms,
                           other[COUNTER_FRAME_MS], other[COUNTER_BUSY_MS]);
    }
    return votes;
}

/* The first frames of a heavier scene stand out from the earlier ones only. */
static bool is_stutter(const struct history *history, const struct slow_frame *frame, size_t age) {
    size_t end = MIN_OF(age, HISTORY_FRAMES);
    int later = count_votes(history, frame, end - MIN_OF(end, LOWS_NEIGHBOURS), end);
    return later >= MIN_LATER_FRAMES &&
           later + count_votes(history, frame, age + 1, age + 1 + LOWS_NEIGHBOURS) >=
               LOWS_MIN_VOTES;
}

static void explain(const struct slow_frame *frame) {
    if (frame->number == explained_frame && frame->hitch.cause == explained_cause &&
        symbols_revision() == explained_revision) {
        return;
    }
    static struct hitch_explanation explanation;
    explained_frame = frame->number;
    explained_cause = frame->hitch.cause;
    explained_revision = symbols_revision();
    hitch_request_symbols(&frame->hitch, slow_frame_samples(frame));
    hitch_explain(&frame->hitch, slow_frame_samples(frame), frame->spent.busy_ms, &explanation);
    text_format(list.sentence, sizeof list.sentence, "%s", explanation.sentence);
    const struct call_site *site = call_stack_main_site(&explanation.stack);
    list.source = site ? site->symbol.source : NULL;
}

const struct hitch_list *hitches_list(const struct surface *surface) {
    const struct slow_frame *shown = NULL;
    const struct slow_frame *frame;
    int64_t now_ns = real_time_ns();
    list.count = 0;
    for (size_t i = 0; list.count < HITCH_LIST_MAX && (frame = hitch_log_get(i)); i++) {
        size_t age = (size_t)(surface->history.added - frame->index);
        if (frame->surface != surface->number ||
            !hitches_may_show(frame->index, frame->spent.busy_ms) ||
            !is_stutter(&surface->history, frame, age)) {
            continue;
        }
        list.ages[list.count++] = age;
        double age_s = ns_to_ms(now_ns - frame->ended_ns) / 1000;
        if (shown ? age_s < MIN_SHOWN_S && frame->spent.busy_ms > 2 * shown->spent.busy_ms
                  : age_s < SHOWN_S) {
            shown = frame;
            list.age = age;
            list.age_s = age_s;
        }
    }
    if (shown) {
        explain(shown);
    } else {
        explained_frame = 0;
        list.sentence[0] = '\0';
    }
    return &list;
}
