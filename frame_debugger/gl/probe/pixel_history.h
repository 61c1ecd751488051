/* Finding a pixel's history by two replays. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/pixel_history.h"

/* `issue` carries out each event. */
bool pixel_history_trace(struct pixel_history *history, const struct frame *frame,
                         struct replay_visitor issue, struct error *error);
