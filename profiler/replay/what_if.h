/* Measuring the whole frame with one bucket of its profile changed, one replay at a time. */
#pragma once

#include "profiler/replay/replay_ops.h"

struct what_if;

/* `profile` is of that frame and stays the caller's. `bucket` is an id. NULL without memory. */
struct what_if *what_if_create(const struct replay_ops *ops, const struct captured_frame *frame,
                               struct profile *profile, size_t bucket);
void what_if_destroy(struct what_if *what_if);

/* Returns the progress, from 0 to 1. At 1 the profile has the result. */
double what_if_run_next(struct what_if *what_if);
