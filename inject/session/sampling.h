/* Sampling a surface's unit loads, for as long as their panel is shown. */
#pragma once

#include "inject/session/state.h"

/* Once the frame's commands have run. */
void sampling_begin_frame(const struct session *session, struct surface *surface);

/* Adds the estimates to the newest sample. Its time, which may be UNKNOWN, is not yet there. */
void sampling_end_frame(const struct session *session, struct surface *surface, double elapsed_ms);
