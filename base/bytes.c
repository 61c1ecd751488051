#include "base/bytes.h"

#include <pthread.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fixed sizes are copied as they are");

void bytes_put_number(struct text *bytes, uint64_t number) {
    unsigned char packed[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) {
        packed[size++] = (unsigned char)(number | 0x80);
    }
    packed[size++] = (unsigned char)number;
    text_append_bytes(bytes, packed, size);
}

void bytes_put_real(struct text *bytes, double real) {
    text_append_bytes(bytes, &real, sizeof real);
}

void bytes_put_text(struct text *bytes, const char *string) {
    size_t length = strlen(string);
    bytes_put_number(bytes, length);
    text_append_bytes(bytes, string, length);
}

void bytes_store_32(void *address, uint32_t number) {
    memcpy(address, &number, sizeof number);
}

uint32_t bytes_load_32(const void *address) {
    uint32_t number;
    memcpy(&number, address, sizeof number);
    return number;
}

static uint32_t crc_table[256];

static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
        crc_table[byte] = crc;
    }
}

uint32_t bytes_crc32(const void *data, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_table);
    const unsigned char *bytes = data;
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc = crc >> 8 ^ crc_table[(crc ^ bytes[i]) & 255];
    }
    return ~crc;
}

static void fail(struct cursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
}

uint64_t cursor_number(struct cursor *cursor) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        unsigned char byte = (unsigned char)*cursor->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    fail(cursor);
    return 0;
}

struct cursor cursor_take(struct cursor *cursor, uint64_t size) {
    if (size > cursor_left(cursor)) {
        fail(cursor);
        return *cursor;
    }
    cursor->at += size;
    return (struct cursor){cursor->at - size, cursor->at};
}

struct cursor cursor_text(struct cursor *cursor) {
    return cursor_take(cursor, cursor_number(cursor));
}

double cursor_real(struct cursor *cursor) {
    double real = 0;
    struct cursor bytes = cursor_take(cursor, sizeof real);
    if (!bytes.failed) {
        memcpy(&real, bytes.at, sizeof real);
    }
    return real;
}
