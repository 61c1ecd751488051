/* The `inspect` file: a frozen frame, and one draw's whole state. Call inside a guard. */
#pragma once

#include "frame_debugger/replay.h"

/* Replays up to the draw; 0 is for a frame without any. `issue` carries out each event. */
bool inspect_save(const struct frame *frame, size_t draw_number, struct replay_visitor issue,
                  const char *path, struct error *error);
