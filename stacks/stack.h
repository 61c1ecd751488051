/* The app's call stacks, as addresses. stacks/call_stack.h gives them names. Safe on any thread. */
#pragma once

#include "stacks/modules.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    STACK_MAX_DEPTH = 64, /* a deeper one loses its outermost frames */
    MAX_KEPT_STACKS = 1 << 16,
};

/* Innermost first. */
struct stack {
    const code_address *frames;
    size_t count;
};

/*
 * The calling thread's, without vhud's and the driver's frames. It is never freed, and equal stacks
 * are one pointer. NULL where there is none to be had, or too many have been kept.
 */
const struct stack *stack_here(void);

/* Keeps a copy in the same way. */
const struct stack *stack_keep(struct stack stack);

/* Leaves out vhud's and the driver's frames, and what they called. Returns how many are left. */
size_t stack_trim(code_address *frames, size_t count);
