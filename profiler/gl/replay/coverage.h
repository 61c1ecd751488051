/* Counting the pixels that each draw shades. Call inside a guard. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/replay/profile.h"

/*
 * Replays the frame to set the `pixels` of the draws after the first `counted`, for as long as a
 * window can be left unserved. Returns how many have been counted by then.
 */
size_t coverage_count(const struct frame *frame, struct profile *profile, size_t counted);
