/* The app's depth in a scratch target, so that a repeated draw is hidden where the real one was. */
#pragma once

#include "gl/copy/scratch.h"
#include "gl/state/state.h"

/* The target of the app's draw. */
struct app_depth {
    GLuint framebuffer;
    bool has_depth; /* which slows even a draw that tests none */
    GLenum format;  /* 0 if it cannot be copied */
};

/* Before the scratch target is bound. */
struct app_depth scratch_depth_look(void);

struct scratch_depth {
    struct gl_object image; /* named 0 if there is none */
    state_set app_state;
};

/*
 * Just after the app's draw, inside scratch_run_bound. A depth that cannot be copied is stood in
 * for by one that hides nothing. Neither function leaves a GL error.
 */
struct scratch_depth scratch_depth_attach(struct app_depth app, const struct scratch *target);
void scratch_depth_detach(struct scratch_depth *depth);
