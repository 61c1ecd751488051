/* Unwinding a copy of another thread's registers and stack, in a process of vhud's own. */
#pragma once

#include "stacks/mappings.h"
#include "stacks/unwinder.h"

enum {
    THREAD_STATE_REGISTERS = 32
};

struct thread_state {
    uint64_t pc;
    uint64_t sp;
    /* By their DWARF numbers. Of a sleeping thread the kernel tells none of these. */
    uint64_t registers[THREAD_STATE_REGISTERS];
    uint32_t known_registers; /* a bit for each */
    const void *stack;        /* the bytes from `sp` up */
    size_t stack_size;
};

/*
 * For one thread only, which waits for the answer. Gives `pc`, and then an address inside each
 * call, for as far as they are certain. That is `pc` alone if the process cannot be started.
 */
size_t remote_unwinder_trace(const struct thread_state *state, const struct mapping_list *mappings,
                             uintptr_t pcs[UNWINDER_MAX_DEPTH]);

/* On that thread: ends the process. A later trace starts another. */
void remote_unwinder_close(void);
