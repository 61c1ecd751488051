/* Timer queries can lie, so they are first tried on test draws. Call inside a guard. */
#pragma once

#include "profiler/replay/profile.h"

/* Chooses the timer, unless `wanted` names one. Leaves the context as it was. */
bool calibration_run(struct timer_calibration *calibration, enum timer_kind wanted,
                     struct error *error);

/* Whether queries tell the same story as the clock around glFinish. */
bool calibration_agrees(double query_ms, double finish_ms);
