/* The hitches that the HUD shows, as plain data. */
#pragma once

#include "profiler/hitch/hitch.h"

enum {
    HITCH_LIST_MAX = 16
};

struct hitch_list {
    size_t count;
    size_t ages[HITCH_LIST_MAX]; /* in frames, newest first; 0 is the history's newest */

    /* The one that is explained; "" for none */
    char sentence[HITCH_SENTENCE_SIZE];
    const char *source; /* of its line; NULL where that is unknown */
    size_t age;
    double age_s;
};
