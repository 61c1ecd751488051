/* Bytes as text, as RFC 4648 has it. */
#pragma once

#include "base/text.h"

void base64_encode(struct text *text, const void *bytes, size_t size);
