/* Grouping draws by program, textures, raster state and target. Call inside a guard. */
#pragma once

#include "frame_debugger/frame.h"
#include "profiler/profile.h"

/* Replays the frame to name each draw and give it its bucket. False when memory runs out. */
bool buckets_assign(struct profile *profile, const struct frame *frame);
