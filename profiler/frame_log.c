#include "profiler/frame_log.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ROW_SIZE = 2048,
    COUNTER_BEFORE_SURFACE = COUNTER_TRIANGLES, /* columns keep their places */
};

/* Some apps close every descriptor, and the number may since have become a file of theirs. */
static bool still_owns_descriptor(const struct frame_log *log) {
    struct stat status;
    return fstat(log->fd, &status) == 0 && status.st_dev == log->device &&
           status.st_ino == log->inode;
}

void frame_log_close(struct frame_log *log) {
    if (log->path && still_owns_descriptor(log)) {
        close(log->fd);
    }
    free(log->path);
    *log = (struct frame_log){0};
}

static bool open_file(struct frame_log *log, int flags) {
    struct stat status;
    log->fd = open(log->path, O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666);
    if (log->fd < 0 || fstat(log->fd, &status) != 0) {
        return false;
    }
    log->device = status.st_dev;
    log->inode = status.st_ino;
    return true;
}

static void give_up(struct frame_log *log) {
    log_message("the log stops here: cannot write '%s': %s", log->path, strerror(errno));
    frame_log_close(log);
}

static void write_row(struct frame_log *log, char *row) {
    text_format_more(row, ROW_SIZE, "\n");
    bool is_open = still_owns_descriptor(log) || open_file(log, 0);
    if (!is_open || !file_write_all(log->fd, row, strlen(row))) {
        give_up(log);
    }
}

void frame_log_open(struct frame_log *log, const char *path) {
    log->path = strdup(path);
    if (!log->path) {
        log_message("there will be no log: out of memory");
        return;
    }
    if (!open_file(log, O_CREAT | O_TRUNC)) {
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
