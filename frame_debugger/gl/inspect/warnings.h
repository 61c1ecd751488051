/* Finding a frame's GL errors, and the draws that break a rule. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/warnings.h"

/* Replays the frame. `issue` carries out each event. */
void warnings_find(struct warnings *warnings, const struct frame *frame,
                   struct replay_visitor issue);
