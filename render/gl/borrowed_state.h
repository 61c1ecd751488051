/* The state of the app's context that the composite changes. Call inside a guard. */
#pragma once

#include "gl/blend.h"

enum {
    BORROWED_UNIT = 27 /* few apps count up to it, or down to it from the last */
};

struct borrowed_state {
    GLint program;
    GLint vertex_array;
    GLint framebuffer;
    GLint unit;
    GLint viewport[4];
    struct gl_blend blend;
    GLboolean color_mask[4];
    uint32_t switches; /* those that were the other way */
};

/*
 * Readies the context to blend premultiplied colours over the window, from BORROWED_UNIT. False,
 * with nothing changed, unless all can be put back and a draw would do nothing else.
 */
bool borrowed_state_take(struct borrowed_state *state);
void borrowed_state_give_back(const struct borrowed_state *state);
