/* How a captured frame falls short of the one that was asked for. Plain data; zeroed for not at
 * all. */
#pragma once

#include "base/json.h"

enum {
    CAVEAT_TEXT_SIZE = 320
};

struct frame_caveats {
    /* Work that the frame's counters include, or that it depends on, and that is not in it */
    char left_out[CAVEAT_TEXT_SIZE]; /* such as "3 draws of another thread, because ..." */
    uint64_t left_out_draws;

    /* The frame that was asked for, if this one takes its place */
    uint64_t refused_frame;
    uint64_t refused_draws;
    char refusal[CAVEAT_TEXT_SIZE]; /* it follows "because" */
};

static inline bool caveats_is_partial(const struct frame_caveats *caveats) {
    return caveats->left_out[0] != '\0';
}

/* One clause each, for frame `number`. They are false if there is nothing to say. */
bool caveats_describe_left_out(const struct frame_caveats *caveats, uint64_t number,
                               struct error *words);
bool caveats_describe_refusal(const struct frame_caveats *caveats, uint64_t number,
                              struct error *words);

/* The fields `left_out` and `refused`. */
void caveats_write(const struct frame_caveats *caveats, struct json *json);
