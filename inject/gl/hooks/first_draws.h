/* Finding the first draw with each new program, which is when many drivers really compile it. */
#pragma once

#include "base/symbol.h"
#include "gl/driver.h"

enum {
    FIRST_DRAWS_SLOTS = 4096
};

/* The linked programs that have yet to draw, by their names. One may displace another. */
extern _Atomic GLuint first_draws_unused[FIRST_DRAWS_SLOTS];

/* The program that this thread has bound, if it is one of those; else 0. */
extern THREAD_LOCAL GLuint first_draws_program;

static inline void first_draws_note_link(GLuint program) {
    first_draws_unused[program % FIRST_DRAWS_SLOTS] = program;
}

static ALWAYS_INLINE void first_draws_note_bind(GLuint program) {
    _Atomic GLuint *slot = &first_draws_unused[program % FIRST_DRAWS_SLOTS];
    first_draws_program = atomic_load_explicit(slot, memory_order_relaxed) == program ? program : 0;
}

static inline void first_draws_note_draw(void) {
    first_draws_unused[first_draws_program % FIRST_DRAWS_SLOTS] = 0;
    first_draws_program = 0;
}
