/* The flight recorder: the entries of the latest frames, in pages that are used again. */
#pragma once

#include "base/text.h"

/* One that is zeroed but for its limits is empty. */
struct flight {
    int64_t max_ns;
    size_t max_bytes;
    size_t size;
    size_t first_byte; /* in the oldest page */
    struct flight_page *oldest;
    struct flight_page *newest;
    struct flight_page *spare;
};

/* Drops the oldest batches to keep within the limits. One that is itself too large is left out. */
void flight_add(struct flight *flight, int64_t now_ns, const struct text *batch);
void flight_copy(const struct flight *flight, struct text *bytes);

/* The span of time that it holds once it is full, at the rate of the batches so far. */
int64_t flight_reach_ns(const struct flight *flight, int64_t now_ns);
void flight_finish(struct flight *flight);
