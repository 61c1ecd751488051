/* The thread that turns a slow frame's evidence into samples and a verdict. Safe on any thread. */
#pragma once

#include "profiler/hitch/slow_frame.h"

/* A frame that is on its way here. NULL if too many are, or without memory. */
struct slow_frame *analysis_create_frame(bool is_hitch);

void analysis_add(struct slow_frame *frame);

/* The oldest finished one, for the caller to destroy; NULL for none. */
struct slow_frame *analysis_take(void);

/* Whether every frame that was created is finished. */
bool analysis_is_idle(void);

/* Ends the thread for good, and waits for that. */
void analysis_stop(void);
