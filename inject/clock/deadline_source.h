/*
 * Telling which clock a deadline came from. After a freeze the app's clock is behind the timestamps
 * of the kernel, the compositor and other processes, and a deadline does not say which it is based
 * on. Two things do: an app's own deadline is usually a round time after one of its readings, and
 * a call site in its code waits about as long as it did before. In doubt, it is the app's.
 */
#pragma once

#include "inject/clock/virtual_time.h"

/* A process that presents no frame is never frozen, and need not learn. */
void deadline_source_start_learning(void);
bool deadline_source_is_learning(void);

/* This thread was told that its clock shows `app_ns`. */
void deadline_source_note_reading(int64_t app_ns);

/* Each of these also learns from the wait. While the two clocks agree, they give false. */
bool deadline_source_is_kernel(const void *caller, int64_t deadline_ns,
                               const struct clock_reading *now);

/* Whether the app got `length_ns` by taking its own clock from a deadline on the kernel's. */
bool deadline_source_spans_lag(const void *caller, int64_t length_ns, int64_t lag_ns);
