/* A captured frame, whichever graphics API it came from. */
#pragma once

#include "frame_debugger/summary.h"

/* The first member of each API's own frame. */
struct captured_frame {
    const struct frame_ops *ops;
    struct frame_summary summary;
};
