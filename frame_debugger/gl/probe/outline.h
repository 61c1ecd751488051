/* A draw as a wireframe, in an image apart from the app's. */
#pragma once

#include "base/image.h"
#include "frame_debugger/gl/replay.h"

/* For the draw that a replay has reached. The outline has the size of the draw's target, or is
 * empty. Of a target with layers, it shows what goes to the nearest to `layer`. */
void outline_trace(struct image *outline, const struct frame *frame,
                   const struct frame_event *event, GLint layer);
