/* A stack with the names that are known for it, as people and files get it. */
#pragma once

#include "base/json.h"
#include "stacks/symbols.h"

enum {
    CALL_STACK_MAX_FRAMES = 2 * STACK_MAX_DEPTH,
    CALL_SITE_SIZE = 256,
};

/* An inlined call has the address of the frame that holds it. */
struct call_site {
    code_address address;
    struct symbol symbol;
};

struct call_stack {
    struct call_site sites[CALL_STACK_MAX_FRAMES]; /* innermost first */
    size_t count;
};

/* With the names that have arrived. It requests none. `stack` may be NULL. */
void call_stack_resolve(struct call_stack *resolved, const struct stack *stack);

/* Whether it is in the C, C++ or Rust library, even where that was inlined into the app. */
bool call_site_is_runtime(const struct call_site *site);

/*
 * The site by which a person knows the stack: the innermost outside the runtime, or a near caller
 * of that one if only the caller has a line of source. NULL for an empty stack.
 */
const struct call_site *call_stack_main_site(const struct call_stack *resolved);

/* The file name of its module; NULL for none. */
const char *call_site_module(const struct call_site *site);

struct call_site_text {
    char text[CALL_SITE_SIZE];
};

/* "load_material", or else "game+0x4723". Both of these are valid UTF-8, with no control codes. */
struct call_site_text call_site_name(const struct call_site *site);

/* "load_material (materials.c:88)", "load_material (game)" or "game+0x4723". */
struct call_site_text call_site_describe(const struct call_site *site);

/* As a list of objects with function, file, line, source, module and offset. */
void call_stack_write(const struct call_stack *resolved, struct json *json, const char *key);
