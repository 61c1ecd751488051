/* The result of a diagnosis, as plain data, in words and as a file. */
#pragma once

#include "base/json.h"
#include "profiler/live/culprits.h"
#include "profiler/live/trials.h"

enum gpu_source {
    GPU_UNMEASURED,
    GPU_FROM_REPLAY,
    GPU_FROM_TRIALS,
};

struct remedy {
    enum cost cost;
    double saving_ms; /* at most */
    char text[704];
};

enum {
    VERDICT_MAX_REMEDIES = 3
};

struct verdict {
    uint64_t frame; /* 0 for none */
    struct evidence evidence;
    struct judgement judgement;

    enum gpu_source source;
    uint64_t replayed_frame;
    char why_no_replay[400]; /* it follows "because" */
    struct unaltered_draws unaltered;
    struct culprit culprits[COST_COUNT];
    struct {
        size_t frames;
        double delay_ms;
        struct watched_frame median;
    } trials[TRIAL_COUNT];

    /* verdict_put_in_words sets the rest. */
    bool is_fast;
    const char *text; /* it follows "the app is" */
    char explanation[1280];
    char advice[704]; /* what to do first */
    size_t remedy_count;
    struct remedy remedies[VERDICT_MAX_REMEDIES]; /* by their saving */
};

void verdict_put_in_words(struct verdict *verdict);

/* In verdict_file.c */
void verdict_write(const struct verdict *verdict, struct json *json);
