/* Which recordings the operands of `vhud diff` put on each of its two sides. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT,
};

/* A zeroed one is empty. */
struct side_paths {
    ARRAY(char *) sides[SIDE_COUNT];
};

/*
 * A word is a file, a folder, a pattern, or a list of those with commas. `split` is how many words
 * came before a separator, or 0 without one. Call sides_finish either way.
 */
bool sides_find(struct side_paths *paths, char *const *words, size_t count, size_t split,
                struct error *error);
void sides_finish(struct side_paths *paths);
