#include "cli/recording/sites.h"

#include "base/number.h"
#include "cli/recording/details.h"
#include "stacks/protocol.h"

#include <limits.h>
#include <string.h>

/* Names are never freed. */
static struct arena memory;

/* NULL for an empty one, and without memory. */
static const char *keep_text(struct cursor text, bool *has_memory) {
    size_t length = strnlen(text.at, MIN_OF(cursor_left(&text), MAX_NAME_BYTES));
    char *kept = length ? arena_alloc(&memory, length + 1) : NULL;
    *has_memory &= kept || !length;
    return kept ? memcpy(kept, text.at, length) : NULL;
}

bool sites_read_site(const struct recording *recording, struct cursor *body) {
    code_address address = details_read_address(recording, body);
    struct symbol calls[MAX_INLINED_CALLS];
    size_t count = 0;
    bool has_memory = true;
    bool has_names = false;
    for (; cursor_left(body) && count < COUNT_OF(calls); count++) {
        struct symbol *call = &calls[count];
        cursor_number(body); /* its flags follow from the rest */
        uint64_t line = cursor_number(body);
        call->line = line <= INT_MAX ? (unsigned)line : 0;
        call->function = keep_text(cursor_text(body), &has_memory);
        call->file = keep_text(cursor_text(body), &has_memory);
        call->source = keep_text(cursor_text(body), &has_memory);
        has_names |= call->function || call->file;
    }
    if (body->failed || !has_memory) {
        return has_memory;
    }
    struct symbol_list *list = arena_alloc(&memory, sizeof *list);
    if (list && has_names) {
        *list = (struct symbol_list){arena_copy(&memory, calls, count * sizeof *calls), count};
    }
    return list && (list->items || !has_names) && symbols_provide(address, list);
}

bool sites_read_problem(const struct recording *recording, struct cursor *body) {
    uint32_t module = details_read_module(recording, body);
    bool has_memory = true;
    const char *problem = keep_text(cursor_text(body), &has_memory);
    return has_memory && (body->failed || symbols_provide_problem(module, problem));
}
