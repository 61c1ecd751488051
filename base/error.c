#include "base/error.h"

void error_format(struct error *error, const char *format, ...) {
    /* An argument may be the error's own earlier text. */
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *error = fresh;
}
