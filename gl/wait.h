/* Waiting for the GPU. */
#pragma once

/* Use it in place of glFinish, which can corrupt the heap (see gl/quirks.h). */
void gl_wait(void);
