/* The calls at an address, from DWARF. */
#pragma once

#include "base/text.h"
#include "stacks/protocol.h"

#include <elfutils/libdw.h>

/* Its texts are kept from one use to the next. */
struct call {
    struct text function;
    bool is_demangled; /* rather than put together from the scopes that it is declared in */
    struct text file;
    unsigned line;
    unsigned column;
};

/* `folder` holds the debug file. It is never freed. */
struct debug_info *debug_info_open(Dwarf *dwarf, const char *folder);

/* Innermost first. The only call of code that no function describes has just its line. */
size_t debug_info_find(struct debug_info *info, uint64_t address,
                       struct call calls[MAX_INLINED_CALLS]);
