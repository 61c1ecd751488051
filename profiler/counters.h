/* What is measured of every frame. The log has a column for each counter, in this order. */
#pragma once

#include "base/choice.h"
#include "profiler/tally.h"

enum counter_id {
    COUNTER_FRAME_MS,
    COUNTER_DRAWS,
    COUNTER_TRIANGLES,
    /* In the order of the units */
    COUNTER_VERTEX_MS,
    COUNTER_FRAGMENT_MS,
    COUNTER_TEXTURE_MS,
    COUNTER_RASTER_MS,
    COUNTER_SAMPLING_MS,
    COUNTER_VERTICES,
    COUNTER_POINTS,
    COUNTER_LINES,
    COUNTER_INSTANCES,
    COUNTER_CALLS,
    COUNTER_PROGRAM_SWITCHES,
    COUNTER_TEXTURE_SWITCHES,
    COUNTER_TARGET_SWITCHES,
    COUNTER_REDUNDANT_STATE,
    COUNTER_UPLOADED_BYTES,
    COUNTER_READ_BYTES,
    COUNTER_DRIVER_MS,
    COUNTER_WAIT_MS,
    COUNTER_PRESENT_MS,
    COUNTER_HUD_MS,
    COUNTER_GPU_MS,
    COUNTER_GPU_IDLE_MS,
    COUNTER_THREAD_CPU_MS,
    COUNTER_PROCESS_CPU_MS,
    COUNTER_TEXTURE_BYTES,
    COUNTER_BUFFER_BYTES,
    COUNTER_RENDERBUFFER_BYTES,
    COUNTER_DRIVER_BYTES,
    COUNTER_RSS_BYTES,
    COUNTER_NEW_TEXTURES,
    COUNTER_NEW_BUFFERS,
    COUNTER_NEW_SHADERS,
    COUNTER_NEW_PROGRAMS,
    COUNTER_NEW_FRAMEBUFFERS,
    /* The pipeline statistics */
    COUNTER_VERTEX_INVOCATIONS,
    COUNTER_CLIPPER_INPUTS,
    COUNTER_CLIPPER_OUTPUTS,
    COUNTER_FRAGMENT_INVOCATIONS,
    COUNTER_COMPUTE_INVOCATIONS,
    COUNTER_COUNT,
};

enum measure {
    MEASURE_COUNT,
    MEASURE_MS,
    MEASURE_BYTES,
    MEASURE_KINDS,
};

struct counter {
    const char *name;
    const char *label;
    enum measure measure;
    bool is_estimated;
    bool is_sparse;                /* it is measured in only some frames */
    bool is_level;                 /* it stands at a value, and is not spent frame by frame */
    enum tally_index tally;        /* 0 for one that is not tallied */
    enum tally_index unknown_with; /* likewise; any of these makes it unknown */
};

extern const struct counter counters[COUNTER_COUNT];
extern const struct choices counter_choices;

/* A name may leave out its "_estimated". `error` may be NULL. */
#define COUNTER_ESTIMATE_SUFFIX "_estimated"
bool counter_find(const char *name, int *id, struct error *error);

struct sample {
    double values[COUNTER_COUNT]; /* the frame time is UNKNOWN where vhud itself held it up */
    uint64_t carried;             /* a bit for each sparse value that an earlier frame gave */
    unsigned experiments;
    struct tally tally;
    bool is_sampled;
};

/* All that the tally gives; the rest is UNKNOWN. */
struct sample sample_from_tally(const struct tally *tally);

/* An UNKNOWN value leaves what is there. */
void sample_set(struct sample *sample, enum counter_id id, double value);

static inline bool sample_has_own(const struct sample *sample, enum counter_id id) {
    return number_known(sample->values[id]) && !(sample->carried >> id & 1);
}
