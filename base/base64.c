#include "base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(struct text *text, const void *bytes, size_t size) {
    const unsigned char *data = bytes;
    char chunk[4096];
    size_t length = 0;
    for (size_t at = 0; at < size; at += 3) {
        size_t left = size - at;
        uint32_t bits = (uint32_t)data[at] << 16 | (left > 1 ? (uint32_t)data[at + 1] << 8 : 0) |
                        (left > 2 ? data[at + 2] : 0);
        for (size_t i = 0; i < 4; i++) {
            chunk[length++] = (char)(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
        if (length == sizeof chunk || left <= 3) {
            text_append_bytes(text, chunk, length);
            length = 0;
        }
    }
}

bool base64_decode(struct text *bytes, const char *encoded, size_t length) {
    while (length > 0 && encoded[length - 1] == '=') {
        length--;
    }
    uint32_t bits = 0;
    for (size_t at = 0; at < length; at++) {
        const char *digit = memchr(digits, encoded[at], sizeof digits - 1);
        if (!digit) {
            return false;
        }
        bits = bits << 6 | (uint32_t)(digit - digits);
        if (at % 4 > 0) {
            text_append_bytes(bytes, &(uint8_t){(uint8_t)(bits >> (6 - at % 4 * 2))}, 1);
        }
    }
    return length % 4 != 1;
}
