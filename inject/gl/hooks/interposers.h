/*
 * Another overlay may come before vhud in LD_PRELOAD and go straight to the driver, which would
 * hide every frame. vhud reorders the two: the app's calls come to vhud, which passes them to the
 * overlay.
 */
#pragma once

struct reordered_symbol {
    const char *name;
    void *function; /* the interposer's */
    void *hook;
};

/* Once, before any constructor has run: none may have found vhud's functions yet. */
void interposers_reorder(void);

/* NULL for a name that the loader binds to vhud by itself. */
const struct reordered_symbol *interposers_find_reordered(const char *name);
