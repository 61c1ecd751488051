/* GL's side of the frame debugger, joined to the experiments that its replays run under. */
#pragma once

#include "frame_debugger/frame_ops.h"

extern const struct frame_ops gl_frame_ops;
