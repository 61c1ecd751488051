/* Text that reads the same in every locale, whatever the app has set. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* A growing string. A zeroed one is empty; `failed` is set once memory has run out. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
};

void text_append_bytes(struct text *text, const void *bytes, size_t size);
PRINTF_LIKE(2) void text_append(struct text *text, const char *format, ...);
const char *text_string(const struct text *text);
void text_finish(struct text *text);

/* Empties it, and keeps its memory. */
static inline void text_clear(struct text *text) {
    text->length = 0;
    text->failed = false;
    if (text->data) {
        text->data[0] = '\0';
    }
}

/* Both cut the result to fit. text_format returns `buffer`; text_vformat, the uncut length. */
PRINTF_LIKE(3) char *text_format(char *buffer, size_t size, const char *format, ...);
size_t text_vformat(char *buffer, size_t size, const char *format, va_list arguments);

/* Adds to the end of the string in `buffer`. */
PRINTF_LIKE(3) void text_format_more(char *buffer, size_t size, const char *format, ...);

/* Both accept a whole string and nothing less. */
bool text_parse_count(const char *string, uint64_t *count);
bool text_parse_decimal(const char *string, double *value);

bool text_starts_with(const char *string, const char *prefix);

/* For ASCII letters alone. */
static inline char text_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

/* Cuts the blanks off its end, and returns where it starts after those at its front. */
char *text_trim(char *string);

bool text_equals_in_any_case(const char *first, const char *second);

/* How much of a text that GL takes with a length, negative for all, is worth formatting. */
static inline int text_length_within(int length, int max) {
    return length < 0 || length > max ? max : length;
}

/* Whether a space-separated list, such as an extension string, holds `word`. */
bool text_has_word(const char *list, const char *word);

enum {
    TEXT_REPLACEMENT_CHARACTER = 0xfffd
};

/* Reads one UTF-8 character and moves on. A malformed byte reads as the replacement character. */
uint32_t text_next_character(const char **cursor);
size_t text_count_characters(const char *string);
