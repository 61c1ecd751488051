/* Frame times for tests that need no frame clock. */
#pragma once

#include "profiler/frame_parts.h"

#define BUSY_FRAME(ms) (&(struct frame_duration){.frame_ms = (ms), .busy_ms = (ms)})
