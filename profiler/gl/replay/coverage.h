/* Counting the pixels that each draw shades. */
#pragma once

#include "profiler/replay/replay_ops.h"

/* As `count_pixels` of replay_ops. */
size_t coverage_count(const struct captured_frame *captured, const struct pixel_request *request);
