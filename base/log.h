/* What vhud prints on standard error. Safe on any thread. */
#pragma once

#include "base/text.h"

#include <stdatomic.h>

enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_DEBUG,
};

void log_set_level(enum log_level level);

/*
 * Past the app's stdio buffers. Nothing is written once descriptor 2 is another file than the
 * process started with, since that file is the app's.
 */
void log_write(const char *text, size_t length);

/* One such line, starting "vhud: ". */
PRINTF_LIKE(1) void log_message(const char *format, ...);

/* Whose doing a debug line reports. */
enum log_culprit {
    LOG_APP,
    LOG_DRIVER,
    LOG_VHUD,
};

struct log_rate_limit {
    _Atomic int64_t period_began_ns;
    atomic_uint lines;
};

PRINTF_LIKE(3)
void log_debug_limited(struct log_rate_limit *limit, enum log_culprit culprit, const char *format,
                       ...);

/* A line at the debug level. Each call site has a rate limit, since it may run in every frame. */
#define log_debug(culprit, ...)                                                                    \
    do {                                                                                           \
        static struct log_rate_limit limit_of_site;                                                \
        log_debug_limited(&limit_of_site, culprit, __VA_ARGS__);                                   \
    } while (0)
