/* What becomes of a draw's fragments at one pixel. Call from a replay's visitor, before the draw.
 */
#pragma once

#include "frame_debugger/gl/replay.h"

/* The tests are in the order that GL makes them. */
enum fate {
    FATE_ABSENT, /* it does not cover the pixel */
    FATE_CULLED,
    FATE_SCISSORED,
    FATE_DISCARDED,
    FATE_ALPHA_TEST,
    FATE_STENCIL_TEST,
    FATE_DEPTH_TEST,
    FATE_MASKED,
    FATE_PASSED,
    FATE_UNKNOWN, /* the context has no occlusion queries */
    FATE_COUNT,
};

/* The fate of the fragment that gets furthest. `point` is the attachment that is being watched. */
enum fate fragment_fate(const struct frame *frame, const struct frame_event *event, GLint x,
                        GLint y, GLenum point);

bool fragment_is_scissored(GLint x, GLint y);
