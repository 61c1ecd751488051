/* Timestamps can be wrong, so each context tries them on test draws before they are believed. */
#pragma once

#include "base/error.h"
#include "profiler/gl/timing/timer_choice.h"

/*
 * Completes the current context's `facts->calibration`: tries the timestamps unless that has been
 * done, chooses the timer, and measures its overhead. The size is the window's, or 0. Leaves the
 * context as it was.
 */
bool calibration_run(struct timer_facts *facts, enum timer_kind setting, int width, int height,
                     struct error *error);

/*
 * For a running app: as timer_trust, but calibrates first if timestamps may be used. That is done
 * once, and is put off while the app would notice it.
 */
enum stamp_trust calibration_ensure(struct timer_facts *facts, enum timer_kind setting, int width,
                                    int height);
