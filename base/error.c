#include "base/error.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "base/sandbox.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A copy of the descriptor would keep a pipe open that the app means to close. */
static struct descriptor standard_error;

__attribute__((constructor)) static void note_standard_error(void) {
    int app_errno = errno;
    descriptor_note(&standard_error, STDERR_FILENO);
    errno = app_errno;
}

void error_format(struct error *error, const char *format, ...) {
    /* An argument may be the error's own earlier text. */
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void log_write(const char *text, size_t length) {
    int app_errno = errno;
    if (!sandbox_is_on() && descriptor_is_ours(&standard_error)) {
        file_write_all(STDERR_FILENO, text, length);
    }
    errno = app_errno;
}

void log_message(const char *format, ...) {
    char line[1024] = "vhud: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    log_write(line, length);
}
