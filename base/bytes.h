/* Numbers and texts packed as bytes, the same on every processor. */
#pragma once

#include "base/text.h"

/* A number is unsigned LEB128, and a text is its length and then its bytes. */
void bytes_put_number(struct text *bytes, uint64_t number);
void bytes_put_real(struct text *bytes, double real);
void bytes_put_text(struct text *bytes, const char *string);

void bytes_store_32(void *address, uint32_t number);
uint32_t bytes_load_32(const void *address);

/* As zlib computes it. */
uint32_t bytes_crc32(const void *data, size_t size);

/* Reading past the end gives zeroes, and sets `failed`. */
struct cursor {
    const char *at;
    const char *end;
    bool failed;
};

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

uint64_t cursor_number(struct cursor *cursor);
double cursor_real(struct cursor *cursor);

/* The next `size` bytes, or the next text, as a cursor of their own. */
struct cursor cursor_take(struct cursor *cursor, uint64_t size);
struct cursor cursor_text(struct cursor *cursor);
