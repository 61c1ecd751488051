#include "base/log.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "base/real_time.h"
#include "base/sandbox.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_SIZE = 1024,
    RATE_PERIOD_S = 5,
    MAX_LINES_IN_PERIOD = 20,
};

/* A copy of the descriptor would keep a pipe open that the app means to close. */
static struct descriptor standard_error;
static _Atomic(enum log_level) current_level;

__attribute__((constructor)) static void note_standard_error(void) {
    int app_errno = errno;
    descriptor_note(&standard_error, STDERR_FILENO);
    errno = app_errno;
}

void log_set_level(enum log_level level) {
    current_level = level;
}

void log_write(const char *text, size_t length) {
    int app_errno = errno;
    if (!sandbox_is_on() && descriptor_is_ours(&standard_error)) {
        file_write_all(STDERR_FILENO, text, length);
    }
    errno = app_errno;
}

static void write_line(const char *prefix, const char *format, va_list arguments,
                       const char *suffix) {
    char line[LINE_SIZE];
    size_t length = strlen(text_format(line, sizeof line, "vhud: %s", prefix));
    text_vformat(line + length, sizeof line - length - strlen(suffix), format, arguments);
    text_format_more(line, sizeof line, "%s", suffix);
    log_write(line, strlen(line));
}

void log_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("", format, arguments, "\n");
    va_end(arguments);
}

/* From 1. */
static unsigned count_line(struct log_rate_limit *limit) {
    int64_t now_ns = real_time_ns();
    if (now_ns - limit->period_began_ns >= RATE_PERIOD_S * NS_PER_SECOND) {
        limit->period_began_ns = now_ns;
        limit->lines = 0;
    }
    return ++limit->lines;
}

void log_debug_limited(struct log_rate_limit *limit, enum log_culprit culprit, const char *format,
                       ...) {
    static const char *const prefixes[] = {
        [LOG_APP] = "debug: app: ",
        [LOG_DRIVER] = "debug: driver: ",
        [LOG_VHUD] = "debug: vhud: ",
    };
    if (current_level < LOG_LEVEL_DEBUG || sandbox_is_on()) {
        return;
    }
    unsigned number = count_line(limit);
    if (number > MAX_LINES_IN_PERIOD) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    write_line(prefixes[culprit], format, arguments,
               number == MAX_LINES_IN_PERIOD ? " (further such lines are dropped for a while)\n"
                                             : "\n");
    va_end(arguments);
}
