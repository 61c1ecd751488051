/* Names and paths are the app's text, and may hold any bytes. */
#pragma once

#include <stddef.h>

/*
 * Adds at most `max` bytes of `text` to the string in `buffer`, cut between characters. A control
 * code or a byte that is not UTF-8 becomes "?".
 */
void plain_text_add(char *buffer, size_t size, const char *text, size_t max);
