/* Sampling a surface's unit loads, for as long as their panel is shown. */
#pragma once

#include "inject/api/surface.h"

void sampling_plan(struct surface *surface, struct frame_plan *plan);

/* Adds the estimates to the newest sample, before that has its time. */
void sampling_publish(struct surface *surface, struct frame_duration time);
