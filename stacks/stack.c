#include "stacks/stack.h"

#include "base/guest.h"
#include "base/id_map.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "stacks/mappings.h"
#include "stacks/unwinder.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 2 * MAX_KEPT_STACKS
};

/* It only grows, so it needs no lock that a fork could leave taken. */
static _Atomic(const struct stack *) slots[SLOTS];
static atomic_size_t kept_count;

static struct stack *copy(struct stack stack) {
    size_t size = stack.count * sizeof *stack.frames;
    struct stack *kept = kept_count < MAX_KEPT_STACKS ? malloc(sizeof *kept + size) : NULL;
    if (kept) {
        *kept = (struct stack){memcpy(kept + 1, stack.frames, size), stack.count};
    }
    return kept;
}

const struct stack *stack_keep(struct stack stack) {
    size_t size = stack.count * sizeof *stack.frames;
    for (uint64_t slot = size ? id_hash(0, stack.frames, size) : 0; size; slot++) {
        const struct stack *found = slots[slot % SLOTS];
        if (!found) {
            struct stack *added = copy(stack);
            if (!added || atomic_compare_exchange_strong(&slots[slot % SLOTS], &found, added)) {
                kept_count += added != NULL;
                return added;
            }
            free(added);
        }
        if (found->count == stack.count && memcmp(found->frames, stack.frames, size) == 0) {
            return found;
        }
    }
    return NULL;
}

size_t stack_trim(code_address *frames, size_t count) {
    size_t kept = 0;
    bool has_app = false; /* vhud also starts some threads, and runs exit handlers */
    for (size_t i = 0; i < count; i++) {
        enum module_kind kind = code_address_kind(frames[i]);
        if (kind == MODULE_DRIVER || (kind == MODULE_VHUD && !has_app)) {
            kept = 0;
            has_app = false;
        } else if (kind != MODULE_VHUD) {
            frames[kept++] = frames[i];
            has_app |= kind == MODULE_APP;
        }
    }
    return kept < STACK_MAX_DEPTH ? kept : STACK_MAX_DEPTH;
}

static void take_stack(void *data) {
    const struct stack **stack = data;
    uintptr_t pcs[UNWINDER_MAX_DEPTH];
    code_address frames[UNWINDER_MAX_DEPTH];
    unwinder_prepare();
    size_t count = unwinder_trace(pcs);
    mappings_scan();
    mappings_translate(pcs, count, real_time_ns(), frames);
    *stack = stack_keep((struct stack){frames, stack_trim(frames, count)});
}

const struct stack *stack_here(void) {
    const struct stack *stack = NULL;
    if (sandbox_keep_out()) {
        guest_run(take_stack, (void *)&stack);
        sandbox_let_in();
    }
    return stack;
}
