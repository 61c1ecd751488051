/* Why something failed, in words for the user, and the one way that vhud prints such words. */
#pragma once

#include "base/text.h"

struct error {
    char text[640];
};

PRINTF_LIKE(2) void error_format(struct error *error, const char *format, ...);

/* Sets the error and is false, so that a caller can `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)

/* One line on standard error, starting "vhud: ". It bypasses the app's stdio buffers. */
PRINTF_LIKE(1) void log_message(const char *format, ...);
