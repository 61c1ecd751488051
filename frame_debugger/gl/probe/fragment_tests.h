/* What becomes of a draw's fragments at one pixel, asked by a replay's visitor before the draw. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/pixel_history.h"

struct fragment_place {
    GLint x;
    GLint y;
    GLint layer;  /* counted from the first that is attached */
    GLenum point; /* the attachment that is being watched */
};

/* The fate of the fragment that gets furthest. */
enum fate fragment_fate(const struct frame *frame, const struct frame_event *event,
                        struct fragment_place place);

bool fragment_is_scissored(GLint x, GLint y);
