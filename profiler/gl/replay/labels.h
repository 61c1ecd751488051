/* Telling events apart by program, textures, raster state, target and group. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "profiler/replay/profile.h"

/* Replays the frame's state to fill in all but the costs and functions. False when memory runs out.
 */
bool labels_assign(struct profile *profile, const struct frame *frame);
