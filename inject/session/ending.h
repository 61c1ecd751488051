/* The end of the app's process. */
#pragma once

#include "inject/session/state.h"

/* Finishes all files and ends the app as exit() does. The session's lock is held, and stays so. */
_Noreturn void ending_quit(struct session *session);

/* The same for the control thread, which must go on to send the answer. It returns. */
void ending_quit_from_new_thread(struct session *session);

/* Waits a while for the writers and the last answers. Safe in a signal handler. */
void ending_finish_files(void);

/* Says so if this launch has rendered nothing, and nothing of it still can. */
void ending_report_no_frame(void);

/* Says what the user asked for and did not get. The session is zeroed if it never started. */
void ending_report(const struct session *session);
