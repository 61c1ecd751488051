/* Setting the app's transform feedback aside while another context is current. */
#pragma once

#include "gl/guard.h"

struct gl_feedback_pause {
    bool is_guarded;
    bool has_paused;
    struct gl_guard guard;
};

/* Called from gl/policy.txt. */
void gl_feedback_note(bool has_begun);

/* Free unless feedback is active. NVIDIA would move its buffers, and tell the app's debug log. */
struct gl_feedback_pause gl_feedback_pause(void);
void gl_feedback_resume(struct gl_feedback_pause pause);
