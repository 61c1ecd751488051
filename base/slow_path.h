/* While anything watches, every GL call of every thread takes the slow path. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_int slow_path_users;
extern atomic_int slow_path_light_users; /* those that need no stack and no floating point */

static inline bool slow_path_is_on(void) {
    return atomic_load_explicit(&slow_path_users, memory_order_relaxed) != 0;
}

/* One user of the slow path changes its state from `did_watch` to `watches`. */
static inline void slow_path_change(bool did_watch, bool watches) {
    slow_path_users += (int)watches - (int)did_watch;
}

static inline void slow_path_change_light(bool did_watch, bool watches) {
    slow_path_change(did_watch, watches);
    slow_path_light_users += (int)watches - (int)did_watch;
}
