/*
 * Finding rbp on x86-64. The kernel does not tell it for a sleeping thread, and a function that is
 * built with frame pointers cannot be unwound without it.
 */
#pragma once

#include "base/bytes.h"

#include <elfutils/libdw.h>
#include <string.h>

/* DWARF's numbers. */
enum {
    X86_64_RBP = 6,
    X86_64_RSP = 7,
};

struct stack_copy {
    uint64_t start;
    struct cursor bytes;
};

static inline bool stack_copy_read(const struct stack_copy *stack, uint64_t address, size_t size,
                                   uint64_t *word) {
    struct cursor bytes = stack->bytes;
    cursor_take(&bytes, address - stack->start);
    struct cursor found = cursor_take(&bytes, size);
    *word = 0;
    memcpy(word, found.at, cursor_left(&found));
    return !bytes.failed;
}

/* A module as it is loaded. */
struct code {
    Elf *elf;
    Dwarf_CFI *cfi;
    uint64_t bias;
};

typedef bool code_finder(uint64_t address, struct code *code);

/* Whether the frame's address is reckoned from rbp, in the usual way. */
bool frame_pointer_is_base(Dwarf_Frame *frame);

/* `address` is the pc, or else lies in the last byte of a call. False where it is not certain. */
bool frame_pointer_recover(code_finder *find_code, const struct stack_copy *stack, uint64_t address,
                           bool is_at_call, uint64_t sp, uint64_t *rbp);
