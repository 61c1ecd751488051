#include "base/error.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void error_format(struct error *error, const char *format, ...) {
    /* An argument may be the error's own earlier text. */
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void log_message(const char *format, ...) {
    int saved_errno = errno;
    char line[1024] = "vhud: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    file_write_all(STDERR_FILENO, line, length);
    errno = saved_errno;
}
