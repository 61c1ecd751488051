#include "base/sandbox.h"

#include <stdatomic.h>

static atomic_bool is_on;

void sandbox_enter(void) {
    is_on = true;
}

bool sandbox_is_on(void) {
    return atomic_load_explicit(&is_on, memory_order_relaxed);
}
