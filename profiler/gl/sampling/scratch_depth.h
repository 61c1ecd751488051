/* Giving a scratch target the app's depth, so that a repeated draw is hidden where the real one
 * was. */
#pragma once

#include "gl/copy/scratch.h"
#include "gl/state/state.h"

/*
 * Of the next draw's target, before the scratch target is bound. 0 if it has no depth that can be
 * copied. It matters even to a draw that tests none, since a driver may draw faster without one.
 */
GLenum scratch_depth_format(void);

struct scratch_depth {
    struct gl_object image; /* named 0 if there is none */
    state_set app_state;
};

/*
 * Just after the app's draw to `app_framebuffer`, inside scratch_run_bound. Where the driver
 * refuses, the target stays without depth. Neither leaves a GL error.
 */
struct scratch_depth scratch_depth_attach(GLuint app_framebuffer, GLenum format,
                                          const struct scratch *target);
void scratch_depth_detach(struct scratch_depth *depth);
