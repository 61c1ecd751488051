/* The end of the app's process. */
#pragma once

#include "inject/session/state.h"

/* Ends the app as exit() does, from inside its present. */
_Noreturn void ending_quit(int status);

/* Says so if this launch has rendered nothing, and nothing of it still can. */
void ending_report_no_frame(void);

/* Says what the user asked for and did not get. The session is zeroed if it never started. */
void ending_report(const struct session *session);
