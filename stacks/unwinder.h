/* Unwinding the calling thread, with libunwind where it is installed and with glibc otherwise. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    UNWINDER_MAX_DEPTH = 96 /* a stack's, and room for vhud's own frames */
};

/* Loads the unwinder, once. Call it as a guest. Returns its name. */
const char *unwinder_prepare(void);

/*
 * Fills in an address inside each call, innermost first, and returns how many. That is none before
 * unwinder_prepare. It allocates nothing, but needs some 32 KiB of stack.
 */
size_t unwinder_trace(uintptr_t pcs[UNWINDER_MAX_DEPTH]);
