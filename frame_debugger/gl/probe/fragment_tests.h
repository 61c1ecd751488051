/* What becomes of a draw's fragments at one pixel, asked by a replay's visitor before the draw. */
#pragma once

#include "frame_debugger/gl/replay.h"
#include "frame_debugger/pixel_history.h"

/* The fate of the fragment that gets furthest. `point` is the attachment that is being watched. */
enum fate fragment_fate(const struct frame *frame, const struct frame_event *event, GLint x,
                        GLint y, GLenum point);

bool fragment_is_scissored(GLint x, GLint y);
