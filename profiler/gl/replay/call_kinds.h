/* What the calls between a frame's events mean to a timed replay. */
#pragma once

#include "frame_debugger/gl/frame.h"

enum call_kind {
    CALL_PLAIN = 1,
    CALL_TRANSFER,  /* it uploads, copies, clears or reads data, or makes mipmaps */
    CALL_READ_BACK, /* a glReadPixels into main memory, which other replays leave out */
    CALL_SCISSOR,   /* it may read or set the scissor, or change the context */
};

enum call_kind call_kind_of(const struct frame_call *call);

/* Makes a CALL_READ_BACK again on an idle GPU, into memory of its own. Returns its time in ms. */
double call_time_read_back(const struct frame_call *call);
