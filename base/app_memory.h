/* A call that the driver rejects may name memory that does not exist, and the app gets away with
 * it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * How many of these bytes, from the first on, can be read without a fault. It takes a system call
 * for each page, so under a seccomp filter the answer is 0.
 */
size_t app_memory_readable_bytes(const void *start, size_t size);

static inline bool app_memory_is_readable(const void *start, size_t size) {
    return app_memory_readable_bytes(start, size) == size;
}
