/* Replaying a frame by a plan, under a timer. profiler/replay/replay_ops.h has the contracts. */
#pragma once

#include "profiler/replay/replay_ops.h"

struct replay_timer *replay_timer_create(const struct captured_frame *frame,
                                         const struct timer_calibration *calibration,
                                         size_t max_spans);
void replay_timer_destroy(struct replay_timer *timer);

void replay_timer_run(struct replay_timer *timer, const struct replay_plan *plan,
                      struct replay_result *result);
