/* Timer queries can be wrong, so a profile first tries both timers on test draws. */
#pragma once

#include "base/error.h"
#include "profiler/gl/timing/timer_choice.h"

/*
 * Adds the outcome to the current context's `facts`, chooses the timer, and measures its overhead.
 * Leaves the context as it was.
 */
bool calibration_run(struct timer_calibration *calibration, struct timer_facts *facts,
                     enum timer_kind setting, struct error *error);
