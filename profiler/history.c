#include "profiler/history.h"

enum {
    PERIOD_MS = 500,
    COMPARED_MS = 2000,
    /* The first frame under other experiments compiles shaders and waits for the one before. */
    SETTLING_FRAMES = 1,
};

size_t history_count(const struct history *history) {
    return (size_t)MIN_OF(history->added, (uint64_t)HISTORY_FRAMES);
}

const struct sample *history_sample(const struct history *history, size_t age) {
    return &history->samples[(history->added - 1 - age) % HISTORY_FRAMES];
}

double history_after_ms(const struct history *history, unsigned experiment_mask) {
    size_t run = 0;
    while (run < history_count(history) &&
           history_sample(history, run)->experiments == experiment_mask) {
        run++;
    }
    double times[HISTORY_FRAMES];
    size_t count = 0;
    double sum_ms = 0;
    for (size_t age = 0; age + SETTLING_FRAMES < run && sum_ms < COMPARED_MS; age++) {
        double frame_ms = history_sample(history, age)->frame_ms;
        if (number_known(frame_ms)) {
            times[count++] = frame_ms;
            sum_ms += frame_ms;
        }
    }
    return number_median(times, count);
}

double history_before_ms(const struct history *history) {
    double unaltered_ms = history_after_ms(history, 0);
    return number_known(unaltered_ms) || !history->has_baseline ? unaltered_ms
                                                                : history->baseline_ms;
}

void history_add(struct history *history, const struct tally *tally, unsigned experiment_mask) {
    if (history->added > 0 && history_sample(history, 0)->experiments != experiment_mask) {
        history->baseline_ms = history_before_ms(history);
        history->has_baseline = true;
    }
    struct sample *sample = &history->samples[history->added++ % HISTORY_FRAMES];
    *sample = (struct sample){.frame_ms = UNKNOWN, .experiments = experiment_mask, .tally = *tally};
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        sample->unit_ms[unit] = UNKNOWN;
    }
}

struct sample *history_newest(struct history *history) {
    return &history->samples[(history->added - 1) % HISTORY_FRAMES];
}

void history_set_time(struct history *history, double frame_ms) {
    history_newest(history)->frame_ms = frame_ms;
    if (!number_known(frame_ms)) {
        return;
    }
    history->open_period.ms += frame_ms;
    history->open_period.frames++;
    if (history->open_period.ms >= PERIOD_MS) {
        history->closed_period = history->open_period;
        history->open_period = (struct frame_time_sum){0};
    }
}

double history_frame_ms(const struct history *history) {
    struct frame_time_sum period =
        history->closed_period.frames ? history->closed_period : history->open_period;
    return period.frames ? period.ms / (double)period.frames : UNKNOWN;
}
