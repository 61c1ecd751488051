/* SipHash-2-4 with 128 bits of output, for data that is known by its contents. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t words[2];
};

struct digest digest_of(struct digest key, const void *data, size_t size);

static inline bool digest_equal(struct digest first, struct digest second) {
    return first.words[0] == second.words[0] && first.words[1] == second.words[1];
}
