/* The state of the app's context that the composite changes. */
#pragma once

#include "gl/blend.h"
#include "gl/state/state.h"

enum {
    BORROWED_UNIT = 27 /* few apps count up to it, or down to it from the last */
};

/* The switches that would disturb the composite, listed once for each context. */
struct borrowed_switches {
    struct state_switch items[64]; /* `neutral` is what the composite needs */
    size_t count;
};

/* False if the context has too many. */
bool borrowed_switches_list(struct borrowed_switches *switches);

struct borrowed_state {
    GLint program;
    GLint vertex_array;
    GLint framebuffer;
    GLint unit;
    GLint viewport[4];
    struct gl_blend blend;
    GLboolean color_mask[4];
    const struct borrowed_switches *switches;
    uint64_t flipped; /* a bit for each switch that was the other way */
};

/*
 * Readies the context to blend premultiplied colours over the window, from BORROWED_UNIT. False,
 * with nothing changed, unless all can be put back and a draw would do nothing else.
 */
bool borrowed_state_take(struct borrowed_state *state, const struct borrowed_switches *switches);
void borrowed_state_restore(const struct borrowed_state *state);
