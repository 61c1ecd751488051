/* Whether the app is held inside its present, and the debugger that shows its frame meanwhile. */
#pragma once

#include "frame_debugger/debugger.h"

/* The frame that is being presented must have been captured. */
void freeze_begin(void);
void freeze_end(void);
bool freeze_is_on(void);

/* As the commands `freeze` and `resume`, which also switch the HUD's mode there and back. */
void freeze_begin_in_debugger(void);
void freeze_resume(void);

/* The app must run again, whatever the commands say. */
void freeze_interrupt(void);
bool freeze_is_interrupted(void);

/* During a freeze. */
struct debugger *freeze_debugger(void);
struct debugger_display freeze_display(void);

/*
 * For a thread that is about to run the app's exit handlers, without the lock. They may join the
 * frozen thread, or destroy the driver under a replay, so this ends a freeze and waits for that.
 */
void freeze_end_before_exit(void);
