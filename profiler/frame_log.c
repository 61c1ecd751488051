#include "profiler/frame_log.h"

#include "base/log.h"
#include "base/real_time.h"

enum {
    ROW_SIZE = 4096,
    MAX_CELL_SIZE = 512,
};

/* The released columns keep their positions. */
#define COUNTER_BEFORE_SURFACE COUNTER_TRIANGLES

/* A row that outgrows the buffer is written in pieces. */
struct row {
    struct frame_log *log;
    size_t length;
    char text[ROW_SIZE];
};

void frame_log_close(struct frame_log *log) {
    output_close(&log->output);
}

static void flush(struct row *row) {
    struct error error;
    if (frame_log_is_open(row->log) &&
        !output_write(&row->log->output, row->text, row->length, &error)) {
        log_message("the log stops here: %s", error.text);
        row->log->has_failed = true;
        frame_log_close(row->log);
    }
    row->length = 0;
}

PRINTF_LIKE(2) static void put(struct row *row, const char *format, ...) {
    if (row->length + MAX_CELL_SIZE > ROW_SIZE) {
        flush(row);
    }
    va_list arguments;
    va_start(arguments, format);
    size_t length = text_vformat(row->text + row->length, MAX_CELL_SIZE, format, arguments);
    va_end(arguments);
    row->length += MIN_OF(length, (size_t)MAX_CELL_SIZE - 1);
}

static bool has_column(const struct counter *counter) {
    return !counter->is_from_app && !counter->is_recorded_only;
}

bool frame_log_open(struct frame_log *log, const char *path, struct error *error) {
    if (!output_open(&log->output, path, OUTPUT_LOG, error)) {
        return false;
    }
    log->counter_count = counter_count();
    struct row row = {log};
    put(&row, "frame,time_s");
    for (enum counter_id id = 0; id < log->counter_count; id++) {
        const struct counter *counter = counter_get(id);
        if (has_column(counter)) {
            put(&row, ",%s", counter->name);
        }
        if (id == COUNTER_BEFORE_SURFACE) {
            put(&row, ",surface");
        }
    }
    put(&row, "\n");
    flush(&row);
    return true;
}

/* Times and counts are rounded as a recording stores them, so that its export reads the same. */
static void put_value(struct row *row, const struct counter *counter, double value) {
    if (!number_known(value)) {
        put(row, ",");
    } else if (counter->unit == COUNTER_UNIT_MS) {
        put(row, ",%.3f", ns_to_ms((int64_t)number_round_to_count(value * NS_PER_MS)));
    } else if (counter->unit == COUNTER_UNIT_PERCENT) {
        put(row, ",%.3f", value);
    } else {
        put(row, ",%llu", (unsigned long long)number_round_to_count(value));
    }
}

void frame_log_add(struct frame_log *log, uint64_t frame, int64_t end_ns, unsigned surface,
                   const struct sample *sample) {
    if (!frame_log_is_open(log)) {
        return;
    }
    struct row row = {log};
    put(&row, "%llu,%.6f", (unsigned long long)frame, (double)end_ns / NS_PER_SECOND);
    for (enum counter_id id = 0; id < log->counter_count; id++) {
        const struct counter *counter = counter_get(id);
        if (has_column(counter)) {
            put_value(&row, counter, sample_get_own(sample, id));
        }
        if (id == COUNTER_BEFORE_SURFACE) {
            put(&row, ",%u", surface);
        }
    }
    put(&row, "\n");
    flush(&row);
}
