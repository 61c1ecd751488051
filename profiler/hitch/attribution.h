/* Dividing a frame's time among activities and stacks. */
#pragma once

#include "profiler/hitch/slow_frame.h"

/* Fills in `samples`, `activity_ms` and `outside_ms`. It may wait for the remote unwinder. */
void attribution_make_samples(struct slow_frame *frame);
