/*
 * The function and line of each address. Another process reads the debug files, so an address that
 * is asked for has its names a little later. Safe on any thread.
 */
#pragma once

#include "stacks/stack.h"

/* Each text is NULL where it is unknown, is never freed, and may hold any bytes. */
struct symbol {
    const char *function; /* demangled, without parameters */
    const char *file;
    unsigned line; /* 0 where it is unknown */
    const char
        *source; /* that line, trimmed, if the file is at hand and unchanged since the build */
};

/* The calls that are inlined at an address, innermost first, and last the function itself. */
struct symbol_list {
    const struct symbol *items;
    size_t count;
};

/* Where to look for modules, debug files and sources, before the first request. */
void symbols_set_sysroot(const char *folder);

/* Returns at once. `stack` may be NULL. */
void symbols_request(const struct stack *stack);

/* Until all that was requested is known. False if it times out; a negative timeout never does. */
bool symbols_wait(int timeout_ms);

/* Whether each requested address of the stack has been answered, with names or without. */
bool symbols_have_come(const struct stack *stack);

/*
 * For what another machine found out, which must last for ever. Such a module's problem is only
 * ever the one that is provided. A sysroot overrules both. They are false without memory.
 */
bool symbols_provide(code_address address, const struct symbol_list *names);
bool symbols_provide_problem(uint32_t module, const char *problem);

/* Empty for an address that has no names, or none yet. */
struct symbol_list symbols_find(code_address address);

/* Rises whenever names arrive. */
uint64_t symbols_revision(void);

/*
 * Why a module that was asked about gives no lines, as a whole sentence that names the remedy: its
 * file is missing, stripped or another build. NULL if there is nothing to say.
 */
const char *symbols_problem(uint32_t module);

/* Ends the thread and the process for good. Requests are then ignored. */
void symbols_stop(void);
