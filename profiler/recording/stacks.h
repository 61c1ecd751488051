/* The entries that hold stacks: modules, a frame's samples and its hitch, and a message's stack. */
#pragma once

#include "profiler/recording/entries.h"
#include "stacks/stack.h"

/* Writes the modules after the first `count`, and returns how many there are. */
uint32_t stacks_write_modules(struct entries *entries, uint32_t count);

/* Writes the frames whose analysis has ended since the last call. */
void stacks_write_frames(struct entries *entries);

void stacks_write_message(struct entries *entries, uint64_t serial, const struct stack *stack);
