/* The --log file. Each row is written at once, so a crash loses nothing. */
#pragma once

#include "base/output.h"
#include "profiler/sample.h"

/* A zeroed log is closed, and ignores rows. */
struct frame_log {
    struct output output;
    size_t counter_count; /* when the header was written; a later counter has no column */
    bool has_failed;
};

static inline bool frame_log_is_open(const struct frame_log *log) {
    return log->output.path != NULL;
}

/* A failure to write is reported once, and closes the log. */
bool frame_log_open(struct frame_log *log, const char *path, struct error *error);
void frame_log_add(struct frame_log *log, uint64_t frame, int64_t end_ns, unsigned surface,
                   const struct sample *sample);
void frame_log_close(struct frame_log *log);
