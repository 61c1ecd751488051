/* One replay up to a draw, which fills in a step. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/step.h"

/* `issue` carries out each event. */
void step_take(struct step *step, const struct frame *frame, struct step_request request,
               struct replay_visitor issue);
