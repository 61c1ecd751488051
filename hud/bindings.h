/* What each key does while the HUD holds the keyboard. A key is a short script. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum binding_flag {
    BINDING_REPEATS = 1 << 0,
    BINDING_REVEALS = 1 << 1, /* brings a hidden HUD back first */
    BINDING_FROZEN = 1 << 2,  /* is of use only in a frozen frame */
    BINDING_RESUMES = 1 << 3, /* ends a freeze, and any work on its frame */
};

/* Added to a keysym that Shift leaves as it is. */
#define BINDING_SHIFT 0x40000000U

struct binding {
    uint32_t keysym;
    const char *commands;
    unsigned flags;
    /* For the help. NULL where the row above speaks for this key too. */
    const char *caps;
    const char *help;
};

extern const struct binding bindings[];
extern const size_t binding_count;

/* NULL for a key that does nothing. */
const struct binding *binding_find(uint32_t keysym);
