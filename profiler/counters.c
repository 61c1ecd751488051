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

static double read_vertex_ms(const struct sample *sample) {
    return sample->unit_ms[UNIT_VERTEX];
}

static double read_fragment_ms(const struct sample *sample) {
    return sample->unit_ms[UNIT_FRAGMENT];
}

static double read_texture_ms(const struct sample *sample) {
    return sample->unit_ms[UNIT_TEXTURE];
}

static double read_raster_ms(const struct sample *sample) {
    return sample->unit_ms[UNIT_RASTER];
}

static double read_sampling_ms(const struct sample *sample) {
    return sample->sampling_ms;
}

const struct counter counters[COUNTER_COUNT] = {
    [COUNTER_FRAME_MS] = {"frame_ms", "frame time", "ms", 3, read_frame_ms},
    [COUNTER_DRAWS] = {"draws", "draws", "", 0, read_draws},
    [COUNTER_TRIANGLES] = {"triangles", "triangles", "", 0, read_triangles},
    [COUNTER_VERTEX_MS] = {"vertex_ms_estimated", "vertex", "ms", 3, read_vertex_ms},
    [COUNTER_FRAGMENT_MS] = {"fragment_ms_estimated", "fragment", "ms", 3, read_fragment_ms},
    [COUNTER_TEXTURE_MS] = {"texture_ms_estimated", "texture", "ms", 3, read_texture_ms},
    [COUNTER_RASTER_MS] = {"raster_ms_estimated", "raster", "ms", 3, read_raster_ms},
    [COUNTER_SAMPLING_MS] = {"sampling_ms", "sampling", "ms", 3, read_sampling_ms},
};
