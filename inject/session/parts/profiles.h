/* The latest profile, which outlives its freeze, and the event that is selected in it. */
#pragma once

#include "profiler/replay/profile.h"

/* NULL for none. */
struct profile *profiles_latest(void);

/* Takes it over, and destroys the one before. It may be NULL. */
void profiles_keep(struct profile *profile);

/* A profile of another frame no longer applies. */
void profiles_begin_freeze(uint64_t frame);

/* An entry's number, which for a draw is the draw's own, or 0 for none. */
size_t profiles_cursor(void);
void profiles_set_cursor(size_t number);
