/* Why something failed, in words for the user. */
#pragma once

#include "base/text.h"

struct error {
    char text[640];
};

PRINTF_LIKE(2) void error_format(struct error *error, const char *format, ...);

/* Sets the error and is false, so that a caller can `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
