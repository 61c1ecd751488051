#include "profiler/frame_log.h"

#include "base/log.h"

#include <string.h>

enum {
    ROW_SIZE = 2048,
};

void frame_log_close(struct frame_log *log) {
    output_close(&log->output);
}

static void write_row(struct frame_log *log, char *row) {
    struct error error;
    text_format_more(row, ROW_SIZE, "\n");
    if (!output_write(&log->output, row, strlen(row), &error)) {
        log_message("the log stops here: %s", error.text);
        frame_log_close(log);
    }
}

bool frame_log_open(struct frame_log *log, const char *path, struct error *error) {
    if (!output_open(&log->output, path, OUTPUT_LOG, error)) {
        return false;
    }
    char row[ROW_SIZE] = "frame,time_s";
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        text_format_more(row, sizeof row, ",%s", counters[i].name);
        if (i == COUNTER_BEFORE_SURFACE) {
            text_format_more(row, sizeof row, ",surface");
        }
    }
    write_row(log, row);
    return true;
}

void frame_log_add(struct frame_log *log, uint64_t frame, double time_s, unsigned surface,
                   const struct sample *sample) {
    if (!frame_log_is_open(log)) {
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
