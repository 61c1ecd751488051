#include "gl/object_origins.h"

enum {
    SAMPLED_OBJECTS = 128,
    MAX_ORIGINS = 32,
};

struct gl_origin {
    _Atomic(const struct stack *) stack; /* NULL in the free ones, which come last */
    atomic_int living;
};

static struct gl_origin origins[GL_OBJECT_KIND_COUNT][MAX_ORIGINS];
static atomic_int left_to_sample[GL_OBJECT_KIND_COUNT];

void gl_origins_start_sample(enum gl_object_kind kind) {
    left_to_sample[kind] = SAMPLED_OBJECTS;
}

struct gl_origin *gl_origins_add_object(enum gl_object_kind kind) {
    if (left_to_sample[kind] <= 0) {
        return NULL;
    }
    left_to_sample[kind]--;
    const struct stack *stack = stack_here();
    for (size_t i = 0; stack && i < MAX_ORIGINS; i++) {
        struct gl_origin *origin = &origins[kind][i];
        const struct stack *found = NULL;
        if (atomic_compare_exchange_strong(&origin->stack, &found, stack) || found == stack) {
            origin->living++;
            return origin;
        }
    }
    return NULL;
}

void gl_origins_remove_object(struct gl_origin *origin) {
    if (origin) {
        origin->living--;
    }
}

const struct stack *gl_origins_commonest(enum gl_object_kind kind) {
    const struct gl_origin *commonest = origins[kind];
    for (size_t i = 1; i < MAX_ORIGINS && origins[kind][i].stack; i++) {
        commonest = origins[kind][i].living > commonest->living ? &origins[kind][i] : commonest;
    }
    return commonest->stack;
}
