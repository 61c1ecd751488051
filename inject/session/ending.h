/* The end of the app's process. */
#pragma once

#include "inject/session/state.h"

/* Finishes the log and the recordings, and their threads. False if one has taken too long. */
bool ending_close_outputs(struct session *session);

/* For `quit`: finishes all files and answers the request. Returns the status for quitting_exit. */
int ending_prepare(struct session *session);

/* Waits a while for the writers and the last answers. Safe in a signal handler. */
void ending_finish_files(void);

/* Says so if this launch has rendered nothing, and nothing of it still can. */
void ending_report_no_frame(void);

/* Says what the user asked for and did not get. The session is zeroed if it never started. */
void ending_report(const struct session *session);
