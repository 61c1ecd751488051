/*
 * Sharing the totals out among the draws, so that the draws, their buckets and the totals agree.
 *
 * A draw that the ladder timed apart takes its own portion's units. The others share those of the
 * rest of the frame, guided by their own estimates, which are too noisy to be summed as they are.
 */
#pragma once

#include "profiler/replay/ladder.h"

/* The totals are scaled to `frame_ms`, and the draws have their times and their own estimates. */
void apportion_units(const struct ladder *ladder, const struct timings *timings,
                     struct profile *profile);
