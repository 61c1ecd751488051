/* Carrying commands out. */
#pragma once

#include "inject/session/state.h"

/* Runs the queue as far as the state of the frame allows. */
void commands_run(struct session *session);

/* As the `resume` command. */
void commands_resume(struct session *session);
