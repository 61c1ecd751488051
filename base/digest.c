#include "base/digest.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they are");

static inline uint64_t rotate(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

static inline void mix(uint64_t state[4], int rounds) {
    for (int round = 0; round < rounds; round++) {
        state[0] += state[1];
        state[2] += state[3];
        state[1] = rotate(state[1], 13) ^ state[0];
        state[3] = rotate(state[3], 16) ^ state[2];
        state[0] = rotate(state[0], 32);
        state[2] += state[1];
        state[0] += state[3];
        state[1] = rotate(state[1], 17) ^ state[2];
        state[3] = rotate(state[3], 21) ^ state[0];
        state[2] = rotate(state[2], 32);
    }
}

static inline void absorb(uint64_t state[4], uint64_t word) {
    state[3] ^= word;
    mix(state, 2);
    state[0] ^= word;
}

static uint64_t squeeze(uint64_t state[4]) {
    mix(state, 4);
    return state[0] ^ state[1] ^ state[2] ^ state[3];
}

struct digest digest_of(struct digest key, const void *data, size_t size) {
    uint64_t state[4] = {
        key.words[0] ^ 0x736f6d6570736575,
        key.words[1] ^ 0x646f72616e646f6d ^ 0xee,
        key.words[0] ^ 0x6c7967656e657261,
        key.words[1] ^ 0x7465646279746573,
    };
    const char *bytes = data;
    uint64_t word;
    size_t left = size;
    for (; left >= sizeof word; left -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        absorb(state, word);
    }
    word = (uint64_t)size << 56;
    memcpy(&word, bytes, left);
    absorb(state, word);

    struct digest digest;
    state[2] ^= 0xee;
    digest.words[0] = squeeze(state);
    state[1] ^= 0xdd;
    digest.words[1] = squeeze(state);
    return digest;
}
