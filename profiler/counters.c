#include "profiler/counters.h"

static double read_frame_ms(const struct sample *sample) {
    return sample->frame_ms;
}

static double read_draws(const struct sample *sample) {
    return (double)tally_draws(&sample->tally);
}

static double read_triangles(const struct sample *sample) {
    const uint64_t *counts = sample->tally.counts;
    return counts[TALLY_UNSIZED_DRAWS] ? UNKNOWN : (double)counts[TALLY_TRIANGLES];
}

const struct counter counters[COUNTER_COUNT] = {
    [COUNTER_FRAME_MS] = {"frame_ms", "frame time", "ms", 3, read_frame_ms},
    [COUNTER_DRAWS] = {"draws", "draws", "", 0, read_draws},
    [COUNTER_TRIANGLES] = {"triangles", "triangles", "", 0, read_triangles},
};
