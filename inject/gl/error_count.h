/*
 * Counting the app's errors. GL keeps only the first until it is read, so a reading gives an exact
 * count only if it finds none, or follows a single call. Such calls are tallied as checked.
 */
#pragma once

#include "profiler/tally.h"

/*
 * Just after the current context's errors were read. `unmade_calls` have been tallied, but have yet
 * to reach the driver. Returns how many errors had not been counted before.
 */
unsigned error_count_note_reading(uint64_t unmade_calls);

/* The same, for errors that belong to no frame that is still to end. */
unsigned error_count_skip_errors(void);

/* This thread's calls so far will never be checked. */
void error_count_skip_calls(void);

/* Marks a frame's count as unknown unless all of its calls were checked. */
void error_count_end_frame(struct tally *tally);
