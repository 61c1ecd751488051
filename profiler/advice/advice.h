/* The rules that turn a frame's findings into advice in the console. */
#pragma once

#include "profiler/advice/findings.h"
#include "profiler/tally.h"

/* A zeroed advisor has said nothing. */
struct advisor {
    uint64_t frames;
    bool are_calls_cheap; /* in the last frame */
    struct {
        unsigned frames_in_a_row;
        int64_t reported_ns; /* 0 for never */
    } rules[FINDING_COUNT];
    struct growth {
        uint64_t first_count;
        uint64_t last_count;
        unsigned periods;
    } growths[MAX_OBJECT_KINDS];
};

struct advised_frame {
    uint64_t number;
    int64_t now_ns;
    const struct tally *tally;
    const struct findings *findings;
    double share_of_calls; /* in the frame's time; may be UNKNOWN */
};

/* As a frame begins, at the `now_ns` that it will be judged with. */
struct stack_needs advisor_plan(const struct advisor *advisor, int64_t now_ns);

/* At each present. */
void advisor_judge(struct advisor *advisor, struct advised_frame frame);
