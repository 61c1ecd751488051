/* Turning a slow frame's evidence into samples and a verdict. Safe on any thread. */
#pragma once

#include "profiler/hitch/slow_frame.h"

/* Works on the calling thread until analysis_stop. */
void analysis_run(void);

/* Takes the frame over, and drops it if too many are waiting. */
void analysis_add(struct slow_frame *frame);

/* The oldest finished one, for the caller to destroy; NULL for none. */
struct slow_frame *analysis_take(void);

/* Whether every frame that was added is finished. */
bool analysis_is_idle(void);

void analysis_stop(void);
