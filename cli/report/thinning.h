/* Which frames of a long recording keep their details, samples and explanations in a report. */
#pragma once

#include "cli/recording/recording.h"

struct kept_parts {
    bool details; /* its threads, GPU scopes and calls */
    bool samples;
    bool explanation;
};

struct thinning {
    struct kept_parts *frames; /* the caller frees them */
    size_t detail_stride;      /* above 1 if only some frames' details fit */
};

static inline bool thinning_is_detail(enum entry_type type) {
    return type == ENTRY_THREAD || type == ENTRY_GPU || type == ENTRY_CALLS;
}

/* After summary_add_stutters. False without memory. */
bool thinning_choose(struct thinning *thinning, const struct recording *recording);
