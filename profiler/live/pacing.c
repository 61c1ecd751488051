#include "profiler/live/pacing.h"

#include "base/array.h"
#include "base/number.h"

enum {
    MIN_FRAMES = 48,
    RUN_FRAMES = 16,
};

void pacing_add(struct pacing *pacing, const struct frame_duration *time) {
    const double *ms = time->parts.ms;
    double elapsed_ms = time->frame_ms + time->disturbed_ms;
    if (number_known(elapsed_ms + ms[PART_PRESENT])) {
        size_t slot = pacing->added++ % PACING_FRAMES;
        pacing->frame_ms[slot] = elapsed_ms;
        pacing->work_ms[slot] = elapsed_ms - ms[PART_PRESENT] - ms[PART_GPU_WAIT];
    }
}

struct spread_of_sums {
    double median_ms;
    double spread_ms;
};

/* Of the sums of each `length` frames in a row. */
static struct spread_of_sums sum_runs(const struct pacing *pacing, const double *ms,
                                      size_t length) {
    size_t frames = MIN_OF(pacing->added, (size_t)PACING_FRAMES);
    size_t count = frames - length + 1;
    double sums[PACING_FRAMES] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < length; j++) {
            sums[i] += ms[(pacing->added - frames + i + j) % PACING_FRAMES];
        }
    }
    double median_ms = number_median(sums, count);
    return (struct spread_of_sums){median_ms, number_spread(sums, count, median_ms)};
}

static bool is_refresh_period(double ms) {
    static const double rates_hz[] = {24, 25, 30,  48,  50,  60,  72, 75,
                                      85, 90, 100, 120, 144, 165, 240};
    const double tolerance = 0.045;
    for (size_t i = 0; i < COUNT_OF(rates_hz); i++) {
        if (__builtin_fabs(ms * rates_hz[i] / 1000 - 1) < tolerance) {
            return true;
        }
    }
    return false;
}

/*
 * Free-running frames pass each change in their work on, and their jitter adds up over a run of
 * them. Under vsync the first is absorbed, or at least the second cancels out.
 */
bool pacing_follows_display(const struct pacing *pacing, bool is_known) {
    const double max_jitter = 0.03;
    if (pacing->added < MIN_FRAMES) {
        return false;
    }
    struct spread_of_sums frames = sum_runs(pacing, pacing->frame_ms, 1);
    if (frames.spread_ms > max_jitter * frames.median_ms || !is_refresh_period(frames.median_ms)) {
        return false;
    }
    double run_ms = sum_runs(pacing, pacing->frame_ms, RUN_FRAMES).spread_ms;
    double work_ms = sum_runs(pacing, pacing->work_ms, RUN_FRAMES).spread_ms;
    return is_known || run_ms < work_ms / 2 || run_ms < 1.5 * frames.spread_ms;
}
