/* Timing the running app's calls and its work on the GPU, as each frame's plan says. */
#pragma once

#include "inject/api/api.h"
#include "inject/gl/surface.h"

enum gpu_timing timing_choose_for_gpu(enum timer_kind setting);

/* For each frame, in this order. The first is for every plan, and takes no surface. */
void timing_set_calls(bool are_timed);
void timing_begin_frame(const struct frame_plan *plan);
void timing_collect(const struct report_request *request, struct frame_report *report);

/* After a present, which may have waited for vhud's draws: accounts for those that are done. */
void timing_take_own_work(void);

/* Before another context, or none, is made current. */
void timing_leave_context(void);

/* Gives up what was planned for the current context. */
void timing_abandon_frame(void);
