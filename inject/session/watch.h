/* While anything watches, every GL call of every thread takes the slow path. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_int watch_count;

static inline bool watch_is_on(void) {
    return atomic_load_explicit(&watch_count, memory_order_relaxed) != 0;
}

/* For one watcher, whose wish goes from `did_watch` to `watches`. */
static inline void watch_change(bool did_watch, bool watches) {
    watch_count += (int)watches - (int)did_watch;
}
