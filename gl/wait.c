#include "gl/wait.h"

#include "gl/context.h"

/*
 * A fence that is freed early is rare, but a profile waits many thousands of times. So a sync
 * object keeps each fence alive until the next one is done, which shows that every thread has moved
 * on.
 */
void gl_wait(void) {
    if (!gl_has(GL_FEATURE_ES3) || !gl_current->quirks.frees_fences_early) {
        gl_Finish();
        return;
    }
    GLsync fence = gl_FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl_Finish();
    gl_DeleteSync(gl_current->last_fence);
    gl_current->last_fence = fence;
}
