#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t text_vformat(char *buffer, size_t size, const char *format, va_list arguments) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t previous = uselocale(plain);
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(previous);
    if (plain) {
        freelocale(plain);
    }
    return length < 0 ? 0 : (size_t)length;
}

char *text_format(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(buffer, size, format, arguments);
    va_end(arguments);
    return buffer;
}

void text_format_more(char *buffer, size_t size, const char *format, ...) {
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

static bool reserve(struct text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (!text->failed && needed > text->capacity) {
        char *data = realloc(text->data, needed * 2);
        if (data) {
            text->data = data;
            text->capacity = needed * 2;
        } else {
            text->failed = true;
        }
    }
    return !text->failed;
}

void text_append_bytes(struct text *text, const void *bytes, size_t size) {
    if (reserve(text, size)) {
        memcpy(text->data + text->length, bytes, size);
        text->length += size;
        text->data[text->length] = '\0';
    }
}

void text_append(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = text_vformat(NULL, 0, format, arguments);
    va_end(arguments);
    if (reserve(text, length)) {
        va_start(arguments, format);
        text->length += text_vformat(text->data + text->length, length + 1, format, arguments);
        va_end(arguments);
    }
}

const char *text_string(const struct text *text) {
    return text->data ? text->data : "";
}

void text_finish(struct text *text) {
    free(text->data);
    *text = (struct text){0};
}

bool text_parse_count(const char *string, uint64_t *count) {
    if (!*string || string[strspn(string, "0123456789")]) {
        return false;
    }
    errno = 0;
    *count = strtoull(string, NULL, 10);
    return errno == 0;
}

bool text_parse_decimal(const char *string, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    char *end;
    *value = strtod_l(string, &end, plain);
    freelocale(plain);
    return end != string && !*end && __builtin_isfinite(*value);
}

char *text_trim(char *string) {
    size_t length = strlen(string);
    while (length > 0 && strchr(" \t", string[length - 1])) {
        string[--length] = '\0';
    }
    return string + strspn(string, " \t");
}

bool text_equals_in_any_case(const char *first, const char *second) {
    while (*first && text_lower(*first) == text_lower(*second)) {
        first++;
        second++;
    }
    return !*first && !*second;
}

bool text_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

uint32_t text_next_character(const char **cursor) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) {
        return TEXT_REPLACEMENT_CHARACTER;
    }
    int trailing = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3f >> trailing);
    for (int i = 1; i <= trailing; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return TEXT_REPLACEMENT_CHARACTER;
        }
        character = character << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < smallest[trailing] || character > 0x10ffff || surrogate) {
        return TEXT_REPLACEMENT_CHARACTER;
    }
    *cursor += trailing;
    return character;
}

size_t text_count_characters(const char *string) {
    size_t count = 0;
    while (*string) {
        text_next_character(&string);
        count++;
    }
    return count;
}
