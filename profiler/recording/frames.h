/* The entries that hold a frame's figures. */
#pragma once

#include "profiler/app_counters.h"
#include "profiler/counters.h"
#include "profiler/live/call_table.h"
#include "profiler/recording/entries.h"
#include "profiler/scopes.h"

/* The counters have the first columns, and the sensors follow. */
enum {
    FIRST_SENSOR_COLUMN = COUNTER_COUNT
};

void frames_write_columns(struct entries *entries);

struct frame_facts {
    uint64_t number;
    unsigned surface;
    int64_t end_ns;
    uint32_t conditions; /* a name: the experiments and the like */
    const struct sample *sample;
};

/* It leaves out what the GPU counts, which a sample has of an earlier frame. */
void frames_write_frame(struct entries *entries, const struct frame_facts *frame);

/* For a run of columns. */
void frames_write_values(struct entries *entries, uint64_t frame, size_t first_column,
                         const double *values, size_t count);
void frames_write_app_values(struct entries *entries, uint64_t frame,
                             const struct app_counters *app);
void frames_write_gpu(struct entries *entries, uint64_t frame, const struct gpu_scopes *scopes);
void frames_write_calls(struct entries *entries, uint64_t frame, const struct call_table *calls);
