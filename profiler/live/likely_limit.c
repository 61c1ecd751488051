#include "profiler/live/likely_limit.h"

#include "profiler/units.h"

#include <string.h>

void timed_frames_add(struct timed_frames *frames, const struct sample *sample, double frame_ms) {
    frames->added = frames->experiments == sample->experiments ? frames->added : 0;
    frames->experiments = sample->experiments;
    double *values = frames->values[frames->added++ % COUNT_OF(frames->values)];
    memcpy(values, sample->values, sizeof sample->values);
    values[COUNTER_FRAME_MS] = frame_ms;
}

/* The frame with the median frame time. */
static const double *find_typical(const struct timed_frames *frames) {
    size_t count = MIN_OF(frames->added, COUNT_OF(frames->values));
    const double *typical = frames->values[0];
    for (size_t i = 0; i < count; i++) {
        size_t shorter = 0;
        for (size_t other = 0; other < count; other++) {
            shorter +=
                frames->values[other][COUNTER_FRAME_MS] < frames->values[i][COUNTER_FRAME_MS];
        }
        typical = shorter == (count - 1) / 2 ? frames->values[i] : typical;
    }
    return typical;
}

static struct likely_limit name_gpu(const double *ms) {
    const double *units = &ms[COUNTER_VERTEX_MS];
    enum unit unit = units_bound(units, units_sum(units), ms[COUNTER_GPU_MS] / 4);
    return (struct likely_limit){"the GPU", unit == UNIT_NONE ? NULL : unit_names[unit],
                                 ms[COUNTER_GPU_MS]};
}

/* Returns the share in ms, for the caller to divide. */
static struct likely_limit judge(const double *ms, bool is_window) {
    const double busy_share = 0.7;
    double driver_ms = ms[COUNTER_DRIVER_MS];
    double wait_ms = ms[COUNTER_WAIT_MS];
    double hud_ms = ms[COUNTER_HUD_MS];
    double app_ms = ms[COUNTER_FRAME_MS] - driver_ms - wait_ms - hud_ms;
    double max_ms = MAX_OF(MAX_OF(app_ms, driver_ms), MAX_OF(wait_ms, hud_ms));
    bool gpu_is_busy = ms[COUNTER_GPU_MS] >= busy_share * ms[COUNTER_FRAME_MS];
    if (max_ms == app_ms) {
        bool is_busy = ms[COUNTER_THREAD_CPU_MS] - driver_ms - hud_ms >= app_ms / 2;
        return (struct likely_limit){is_busy ? "the app's CPU work" : "the app waiting outside GL",
                                     .share = app_ms};
    }
    /* A driver also blocks in its calls when the GPU is behind. */
    if (max_ms == driver_ms) {
        return (struct likely_limit){gpu_is_busy ? "GL calls, or the GPU behind them" : "GL calls",
                                     .share = driver_ms};
    }
    if (gpu_is_busy) {
        return name_gpu(ms);
    }
    if (max_ms == hud_ms) {
        return (struct likely_limit){"vhud's own HUD", .share = hud_ms};
    }
    double stalls_ms = wait_ms - ms[COUNTER_PRESENT_MS];
    if (stalls_ms > wait_ms / 2) {
        return (struct likely_limit){"calls that wait for the GPU", .share = stalls_ms};
    }
    bool gpu_is_mostly_idle = ms[COUNTER_GPU_MS] < ms[COUNTER_FRAME_MS] / 2;
    const char *text = !is_window           ? "the present"
                       : gpu_is_mostly_idle ? "the present, as under vsync"
                                            : "the present: vsync or the GPU";
    return (struct likely_limit){text, .share = ms[COUNTER_PRESENT_MS]};
}

struct likely_limit likely_limit_find(const struct timed_frames *frames, bool is_window) {
    if (frames->added == 0) {
        return (struct likely_limit){0};
    }
    const double *ms = find_typical(frames);
    struct likely_limit limit = judge(ms, is_window);
    limit.share = MIN_OF(limit.share / ms[COUNTER_FRAME_MS], 1);
    return limit;
}
