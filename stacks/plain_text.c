#include "stacks/plain_text.h"

#include "base/text.h"

#include <string.h>

void plain_text_add(char *buffer, size_t size, const char *text, size_t max) {
    size_t length = strlen(buffer);
    size_t end = max < size - length ? length + max : size - 1;
    for (const char *start = text; *text; start = text) {
        uint32_t character = text_next_character(&text);
        bool is_plain = character >= ' ' && (character < 0x7f || character >= 0xa0) &&
                        character != TEXT_REPLACEMENT_CHARACTER;
        size_t added = is_plain ? (size_t)(text - start) : 1;
        if (length + added > end) {
            break;
        }
        memcpy(buffer + length, is_plain ? start : "?", added);
        length += added;
    }
    buffer[length] = '\0';
}
