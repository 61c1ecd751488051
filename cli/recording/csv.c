/* The two CSV layouts: the log's, and MangoHud's. */
#include "base/number.h"
#include "base/real_time.h"
#include "cli/recording/summary.h"
#include "cli/recording/writers.h"
#include "profiler/counters.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COLUMNS = RECORDING_MAX_COLUMNS + 1, /* a file's, and the stutters */
};

#define FIRST_COUNTER_AFTER_MARKS COUNTER_BUSY_MS

/* A spreadsheet takes a cell that starts with =, +, - or @ for a formula, and may split at ";". */
static void put_escaped(FILE *out, const char *text, bool is_quoted) {
    for (bool starts_cell = true; *text;) {
        const char *start = text;
        uint32_t character = text_next_character(&text);
        bool is_blank = character <= ' ' || (!is_quoted && strchr(",\"", *start));
        if (starts_cell && strchr("=+-@", *start)) {
            fputc('\'', out);
        }
        if (is_blank) {
            fputc(' ', out);
        } else if (character == '"' || character == TEXT_REPLACEMENT_CHARACTER) {
            fputs(character == '"' ? "\"\"" : "\xef\xbf\xbd", out);
        } else {
            fwrite(start, 1, (size_t)(text - start), out);
        }
        starts_cell = character == ';' || (starts_cell && (is_blank || character == '"'));
    }
}

static void put_text(FILE *out, const char *text) {
    const char *quote = strpbrk(text, ",\"") ? "\"" : "";
    fprintf(out, ",%s", quote);
    put_escaped(out, text, true);
    fputs(quote, out);
}

static void put_value(FILE *out, const struct column *column, double value) {
    fputc(',', out);
    if (number_known(value) && (column->is_app_counter || column->unit == COLUMN_MS)) {
        fprintf(out, column->is_app_counter ? "%.15g" : "%.3f", value);
    } else if (number_known(value)) {
        fprintf(out, "%" PRIu64, (uint64_t)MIN_OF(value, 0x1p63));
    }
}

/* The last frame also gets the marks that came after it. */
static bool put_marks(FILE *out, const struct recording *recording, size_t frame, size_t *next) {
    const struct recorded_mark *marks = recording->marks.items;
    bool is_last = frame + 1 == recording->frames.count;
    struct text joined = {0};
    for (; *next < recording->marks.count &&
           (is_last || marks[*next].frame <= recording->frames.items[frame].number);
         (*next)++) {
        text_append(&joined, "%s%s", joined.length ? " | " : "", marks[*next].text);
    }
    bool is_whole = !joined.failed;
    put_text(out, text_string(&joined));
    text_finish(&joined);
    return is_whole;
}

/* A file declares these before the system's loads, but released columns keep their positions. */
static bool goes_after_marks(const struct column *column) {
    for (enum counter_id id = FIRST_COUNTER_AFTER_MARKS; id < BUILTIN_COUNTER_COUNT; id++) {
        if (strcmp(column->name, builtin_counters[id].name) == 0) {
            return true;
        }
    }
    return false;
}

/* The counters on one side of `conditions` and `marks`. */
struct column_group {
    const struct column *items[MAX_COLUMNS];
    size_t count;
    const struct column *before_surface;
};

static void put_names(FILE *out, const struct column_group *group) {
    for (size_t i = 0; i < group->count; i++) {
        put_text(out, group->items[i]->name);
        fputs(group->items[i] == group->before_surface ? ",surface" : "", out);
    }
}

static void put_values(FILE *out, const struct column_group *group,
                       const struct recording *recording, size_t frame) {
    for (size_t i = 0; i < group->count; i++) {
        put_value(out, group->items[i], column_value(group->items[i], frame));
        if (group->items[i] == group->before_surface) {
            fprintf(out, ",%" PRIu64, recording->frames.items[frame].surface);
        }
    }
}

bool write_csv(FILE *out, const struct recording *recording) {
    assert(recording->columns.count <= MAX_COLUMNS);
    struct column_group before = {.before_surface = recording_column(recording, "triangles")};
    struct column_group after = {0};
    ARRAY_FOR_EACH (column, &recording->columns) {
        struct column_group *group = goes_after_marks(column) ? &after : &before;
        group->items[group->count++] = column;
    }
    fputs("frame,time_s", out);
    put_names(out, &before);
    fputs(",conditions,marks", out);
    put_names(out, &after);
    fputc('\n', out);
    size_t next_mark = 0;
    bool is_whole = true;
    for (size_t index = 0; index < recording->frames.count; index++) {
        const struct recorded_frame *frame = &recording->frames.items[index];
        fprintf(out, "%" PRIu64 ",%.6f", frame->number, (double)frame->end_ns / NS_PER_SECOND);
        put_values(out, &before, recording, index);
        put_text(out, recording_name(recording, frame->conditions));
        is_whole &= put_marks(out, recording, index, &next_mark);
        put_values(out, &after, recording, index);
        fputc('\n', out);
    }
    return is_whole;
}

/* MangoHud's readers split at every comma, so nothing is quoted. */
static void put_mangohud_system(FILE *out, const struct recording *recording) {
    static const char *const keys[] = {"os",     "cpu",    "gpu",     "ram_bytes",
                                       "kernel", "driver", "governor"};
    fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n", out);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = recording_system(recording, keys[i]);
        uint64_t bytes;
        if (strcmp(keys[i], "ram_bytes") == 0 && text_parse_count(value, &bytes)) {
            fprintf(out, "%" PRIu64, bytes >> 10);
        } else {
            put_escaped(out, value, false);
        }
        fputc(i + 1 < COUNT_OF(keys) ? ',' : '\n', out);
    }
}

bool write_mangohud(FILE *out, const struct recording *recording) {
    static const struct {
        const char *name;
        const char *source; /* NULL for what vhud does not measure */
    } fields[] = {
        {"cpu_load", "cpu_load_percent"},
        {"cpu_power"},
        {"gpu_load", "gpu_load_percent"},
        {"cpu_temp"},
        {"gpu_temp"},
        {"gpu_core_clock"},
        {"gpu_mem_clock"},
        {"gpu_vram_used", "driver_bytes"},
        {"gpu_power"},
        {"ram_used", "ram_used_bytes"},
        {"swap_used", "swap_used_bytes"},
        {"process_rss", "rss_bytes"},
        {"cpu_mhz", "cpu_mhz"},
    };
    struct pace pace = summary_pace(recording);
    const struct column *sources[COUNT_OF(fields)];
    double latest[COUNT_OF(fields)];
    put_mangohud_system(out, recording);
    fputs("fps,frametime", out);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fprintf(out, ",%s", fields[i].name);
        sources[i] = fields[i].source ? recording_column(recording, fields[i].source) : NULL;
        latest[i] = UNKNOWN;
    }
    fputs(",elapsed\n", out);
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            double value = column_value(sources[i], frame);
            if (number_known(value)) {
                latest[i] = sources[i]->unit == COLUMN_BYTES ? value / (1 << 30) : value;
            }
        }
        /* MangoHud's plotting tools fail on a row without a time. */
        double ms = summary_paced_ms(&pace, frame);
        if (!(ms > 0)) {
            continue;
        }
        fprintf(out, "%.6g,%.6g", 1000 / ms, ms);
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            fputc(',', out);
            if (number_known(latest[i])) {
                fprintf(out, "%.6f", latest[i]);
            }
        }
        fprintf(out, ",%" PRIu64 "\n", recording->frames.items[frame].end_ns);
    }
    return true;
}
