#include "profiler/frame_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROW_SIZE = 2048,
};

void frame_log_close(struct frame_log *log) {
    descriptor_close(&log->file);
    free(log->path);
    *log = (struct frame_log){0};
}

static void give_up(struct frame_log *log) {
    log_message("the log stops here: cannot write '%s': %s", log->path, strerror(errno));
    frame_log_close(log);
}

static void write_row(struct frame_log *log, char *row) {
    text_format_more(row, ROW_SIZE, "\n");
    if (!descriptor_append(&log->file, log->path, row, strlen(row))) {
        give_up(log);
    }
}

void frame_log_open(struct frame_log *log, const char *path) {
    log->path = strdup(path);
    if (!log->path) {
        log_message("there will be no log: out of memory");
        return;
    }
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_CREAT | O_TRUNC, 0666);
    if (!descriptor_adopt(&log->file, fd)) {
        give_up(log);
        return;
    }
    char row[ROW_SIZE] = "frame,time_s";
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        text_format_more(row, sizeof row, ",%s", counters[i].name);
        if (i == COUNTER_BEFORE_SURFACE) {
            text_format_more(row, sizeof row, ",surface");
        }
    }
    write_row(log, row);
}

void frame_log_add(struct frame_log *log, uint64_t frame, double time_s, unsigned surface,
                   const struct sample *sample) {
    if (!log->path) {
        return;
    }
    char row[ROW_SIZE];
    text_format(row, sizeof row, "%llu,%.6f", (unsigned long long)frame, time_s);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        if (sample_has_own(sample, i)) {
            text_format_more(row, sizeof row, ",%.*f", counters[i].measure == MEASURE_MS ? 3 : 0,
                             sample->values[i]);
        } else {
            text_format_more(row, sizeof row, ",");
        }
        if (i == COUNTER_BEFORE_SURFACE) {
            text_format_more(row, sizeof row, ",%u", surface);
        }
    }
    write_row(log, row);
}
