/* A shader compiler or a font engine may need more stack than the app gave its thread. */
#pragma once

/* Runs `work` on the thread's own stack if that has room to spare, and else on one of vhud's. */
void spare_stack_run(void (*work)(void *data), void *data);
