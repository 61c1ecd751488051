/* How a hook gets its public name. */
#pragma once

#include "base/symbol.h"

/*
 * An alias, so that vhud's own references to `function` never go through the loader. Its size is 1,
 * or the loader would warn of a program that copies a library's variable of that name.
 */
#define EXPORT_AS(name, function)                                                                  \
    __asm__(".size " #name ", 1");                                                                 \
    extern __typeof__(function) exported_##name __asm__(#name)                                     \
        __attribute__((alias(#function), visibility("default")))

#define CALLER __builtin_return_address(0)

/* The C library's function that a hook stands in front of. */
#define NEXT(name) SYMBOL_ONCE(symbol_next, name)

/* A hook that apps may also ask for by name. A table of them ends with a NULL name. */
struct hook {
    const char *name;
    void *function;
};

/* For a list of names, each with a function hook_NAME. */
#define HOOK_EXPORT(name) EXPORT_AS(name, hook_##name);
#define HOOK_ROW(name) {#name, hook_##name},
