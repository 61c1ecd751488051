/* The entries that hold a frame's figures. */
#pragma once

#include "profiler/live/call_table.h"
#include "profiler/recording/columns.h"
#include "profiler/scopes.h"

/* What the GPU has reported of an earlier frame. Either pointer may be NULL. */
struct late_result {
    uint64_t frame; /* 0 if that is lost, and then nothing is written */
    const struct gpu_scopes *scopes;
    double gpu_ms; /* these two go with the scopes, and may be UNKNOWN */
    double idle_ms;
    const double *statistics; /* COUNTER_VERTEX_INVOCATIONS to COUNTER_COMPUTE_INVOCATIONS */
};

struct frame_record {
    uint64_t number;
    unsigned surface;
    int64_t end_ns; /* by the run clock */
    const struct sample *sample;
    bool is_exact;    /* it was measured with record_exact */
    bool lists_calls; /* and with record_calls */
    bool has_shader_edits;
    bool has_altered_speed;
    const struct call_table *calls; /* NULL unless they are of this frame and are to be listed */
    const struct late_result *late;
    size_t late_count;
};

/* What one frame's entries leave for the next. A zeroed one is ready for use. */
struct frame_encoder {
    struct columns columns;
    unsigned conditions; /* a mask, and the number of the name that spells it out */
    uint32_t conditions_name;
};

void frames_write(struct frame_encoder *encoder, struct entries *entries,
                  const struct frame_record *frame);
