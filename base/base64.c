#include "base/base64.h"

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
