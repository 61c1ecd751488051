/* Bytes as text, as RFC 4648 has it. */
#pragma once

#include "base/text.h"

void base64_encode(struct text *text, const void *bytes, size_t size);

/* Adds the bytes that `length` characters stand for. False if they are not base64. */
bool base64_decode(struct text *bytes, const char *encoded, size_t length);
