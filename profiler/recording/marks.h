/* The marks that wait for their frame to end. */
#pragma once

#include "profiler/recording/entries.h"

enum {
    MAX_MARKS = 256, /* in a frame */
    MARK_MAX_BYTES = 1024,
};

/* From any thread. It shows in the console too. */
void marks_add(const char *text);
void marks_write(struct entries *entries, uint64_t frame);
