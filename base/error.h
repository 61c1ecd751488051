/* Why something failed, in words for the user, and the one way that vhud prints such words. */
#pragma once

#include "base/text.h"

struct error {
    char text[640];
};

PRINTF_LIKE(2) void error_format(struct error *error, const char *format, ...);

/* Sets the error and is false, so that a caller can `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)

/*
 * To standard error, past the app's stdio buffers. Nothing is written once descriptor 2 is another
 * file than the process started with, since that file is the app's.
 */
void log_write(const char *text, size_t length);

/* One such line, starting "vhud: ". */
PRINTF_LIKE(1) void log_message(const char *format, ...);
