/* Waiting for the GPU. */
#pragma once

/* Use it in place of glFinish, which can corrupt the heap on llvmpipe. */
void gl_wait(void);
