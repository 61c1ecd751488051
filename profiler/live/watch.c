#include "profiler/live/watch.h"

#include "base/number.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_BATCHES = 8,
    MIN_BATCHES_TO_DROP_ONE = 4,
};

/* A call's time includes its sleeps, which the driver's part does not, so only shares are used. */
static void divide_calls(const struct call_table *calls, double *ms) {
    double work_ms[CALL_WORK_COUNT] = {0};
    double sum_ms = 0;
    ARRAY_FOR_EACH (row, &calls->rows) {
        work_ms[row->work] += row->ms;
        sum_ms += row->work == CALL_WAITS ? 0 : row->ms;
    }
    ms[WATCHED_UPLOADS] = sum_ms > 0 ? ms[WATCHED_DRIVER] * work_ms[CALL_MOVES_DATA] / sum_ms : 0;
    ms[WATCHED_DISPATCHES] = work_ms[CALL_DISPATCHES];
    ms[WATCHED_LISTS] = work_ms[CALL_RUNS_LISTS];
}

/* Other processes crowd the thread too, so the renderer is blamed by its share of the CPU time. */
static double find_crowded_ms(const struct frame_duration *time) {
    const double *ms = time->parts.ms;
    double own_ms = time->thread_cpu_ms + time->driver_threads_ms;
    double renderer_ms = time->process_cpu_ms - own_ms - time->app_threads_ms;
    double queued_ms = ms[PART_APP] + ms[PART_DRIVER] + ms[PART_HUD] - own_ms;
    return renderer_ms > 0 && queued_ms > 0 ? queued_ms * renderer_ms / (renderer_ms + own_ms) : 0;
}

struct watched_frame watch_frame(const struct frame_duration *time, const struct call_table *calls,
                                 double draws) {
    assert(time->parts.is_timed && number_known(time->frame_ms));
    struct watched_frame frame = {0};
    memcpy(frame.of, time->parts.ms, sizeof time->parts.ms);
    frame.of[WATCHED_BUSY] = time->busy_ms;
    frame.of[WATCHED_ELAPSED] = time->frame_ms + time->disturbed_ms;
    frame.of[WATCHED_WORKERS] = number_known(time->app_threads_ms) ? time->app_threads_ms : 0;
    frame.of[WATCHED_CROWDED] = find_crowded_ms(time);
    frame.of[WATCHED_GPU] = UNKNOWN;
    frame.of[WATCHED_DRAWS] = draws;
    if (calls) {
        divide_calls(calls, frame.of);
    }
    return frame;
}

double watch_mean(const struct watched_frame *frames, size_t count, enum watched what) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += frames[i].of[what];
    }
    return count ? sum / (double)count : UNKNOWN;
}

/* Returns how many are known. */
static size_t gather(const struct watched_frame *frames, size_t count, enum watched what,
                     double values[WATCH_MAX_FRAMES]) {
    assert(count <= WATCH_MAX_FRAMES);
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        values[known] = frames[i].of[what];
        known += number_known(values[known]);
    }
    return known;
}

double watch_median(const struct watched_frame *frames, size_t count, enum watched what) {
    double values[WATCH_MAX_FRAMES];
    return number_median(values, gather(frames, count, what, values));
}

double watch_spread(const struct watched_frame *frames, size_t count, enum watched what) {
    double values[WATCH_MAX_FRAMES];
    size_t known = gather(frames, count, what, values);
    return number_spread(values, known, number_median(values, known));
}

struct batch {
    size_t frames;
    struct watched_frame mean;
};

/* Returns how many batches are left. */
static size_t drop_hitch(struct batch *batches, size_t count) {
    const double hitch_ratio = 1.5;
    struct batch *slowest = batches;
    for (struct batch *batch = batches; batch < batches + count; batch++) {
        slowest = batch->mean.of[WATCHED_BUSY] > slowest->mean.of[WATCHED_BUSY] ? batch : slowest;
    }
    for (const struct batch *batch = batches; batch < batches + count; batch++) {
        if (batch != slowest &&
            hitch_ratio * batch->mean.of[WATCHED_BUSY] >= slowest->mean.of[WATCHED_BUSY]) {
            return count;
        }
    }
    *slowest = batches[count - 1];
    return count - 1;
}

/* Neighbouring frames are alike, so the margins come from the means of batches of them. */
static void sum_up_batches(const struct batch *batches, size_t count, enum watched what,
                           struct watch_summary *summary) {
    double means[MAX_BATCHES];
    double sum = 0;
    size_t frames = 0;
    for (size_t i = 0; i < count; i++) {
        means[i] = batches[i].mean.of[what];
        sum += means[i] * (double)batches[i].frames;
        frames += batches[i].frames;
    }
    summary->mean[what] = sum / (double)frames;
    summary->margin[what] =
        number_known(sum) ? number_margin(means, count, summary->mean[what]) : UNKNOWN;
}

struct watch_summary watch_sum_up(const struct watched_frame *frames, size_t count,
                                  enum hitch_rule rule) {
    struct watch_summary summary = {count};
    struct batch batches[MAX_BATCHES];
    size_t batch_count = MIN_OF(count, (size_t)MAX_BATCHES);
    for (size_t i = 0; i < batch_count; i++) {
        size_t first = i * count / batch_count;
        batches[i].frames = (i + 1) * count / batch_count - first;
        for (enum watched what = 0; what < WATCHED_COUNT; what++) {
            batches[i].mean.of[what] = watch_mean(frames + first, batches[i].frames, what);
        }
    }
    if (rule == HITCH_LEFT_OUT && batch_count >= MIN_BATCHES_TO_DROP_ONE) {
        batch_count = drop_hitch(batches, batch_count);
    }
    for (enum watched what = 0; what < WATCHED_COUNT && count > 0; what++) {
        sum_up_batches(batches, batch_count, what, &summary);
        summary.least[what] = frames[0].of[what];
        for (size_t i = 0; i < count; i++) {
            summary.least[what] = MIN_OF(summary.least[what], frames[i].of[what]);
            summary.most[what] = MAX_OF(summary.most[what], frames[i].of[what]);
        }
    }
    return summary;
}
