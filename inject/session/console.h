/* The console's part in a frame. */
#pragma once

#include "inject/session/state.h"

/* Once the commands for the new frame have run. The second comes after a present alone. */
void console_begin_frame(const struct session *session);
void console_plan_audit(const struct session *session, struct surface *surface);

/* Once the frame is in the history. */
void console_close_frame(const struct session *session, struct surface *surface);
