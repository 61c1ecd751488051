#include "cli/report/packing.h"

#include "base/number.h"
#include "cli/recording/summary.h"

#include <stdlib.h>

void pack_bytes(struct json *json, const char *key, struct text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *data = (const unsigned char *)bytes->data;
    json_verbatim(json, key, "\"");
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t count = MIN_OF(bytes->length - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)data[at + i] << (16 - 8 * i);
        }
        char four[] = "====";
        for (size_t i = 0; i <= count; i++) {
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        text_append_bytes(&json->text, four, 4);
    }
    text_append(&json->text, "\"");
    json->text.failed |= bytes->failed;
    text_finish(bytes);
}

/* Run-length encoding: 2 * number for a single one, or 2 * number + 1 and then the length. */
struct runs {
    struct text bytes;
    uint64_t number;
    uint64_t length;
};

static void end_run(struct runs *runs) {
    if (runs->length > 0) {
        bytes_put_number(&runs->bytes, runs->number * 2 + (runs->length > 1));
    }
    if (runs->length > 1) {
        bytes_put_number(&runs->bytes, runs->length);
    }
    runs->length = 0;
}

/* Stores round(value) + 1, or 0 for a value that is unknown or too large for JavaScript. */
static void add_to_runs(struct runs *runs, double value) {
    uint64_t number = value >= 0 && value < 0x1p51 ? 1 + (uint64_t)(value + 0.5) : 0;
    if (number != runs->number) {
        end_run(runs);
    }
    runs->number = number;
    runs->length++;
}

void pack_column(struct json *json, const struct column *column) {
    /* The app's counters can be any real number, so they are stored unrounded, with scale = 0. */
    double scale = column->is_app_counter ? 0 : column->unit == COLUMN_MS ? 1000 : 1;
    struct runs runs = {0};
    for (size_t frame = 0; frame < column->filled; frame++) {
        if (column->is_app_counter) {
            bytes_put_real(&runs.bytes, column->values[frame]);
        } else {
            add_to_runs(&runs, column->values[frame] * scale);
        }
    }
    end_run(&runs);
    json_number(json, "scale", scale);
    pack_bytes(json, "packed", &runs.bytes);
}

void pack_frames(struct json *json, const char *key, const struct recording *recording) {
    static const char *const names[] = {"number", "end_us", "surface", "conditions"};
    struct runs runs[COUNT_OF(names)] = {0};
    struct recorded_frame last = {0};
    ARRAY_FOR_EACH (frame, &recording->frames) {
        /* The first two are deltas from the previous frame. */
        uint64_t values[] = {frame->number - last.number, frame->end_ns / 1000 - last.end_ns / 1000,
                             frame->surface, frame->conditions};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            add_to_runs(&runs[i], (double)values[i]);
        }
        last = *frame;
    }
    json_begin_object(json, key);
    json_integer(json, "count", (int64_t)recording->frames.count);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        end_run(&runs[i]);
        pack_bytes(json, names[i], &runs[i].bytes);
    }
    json_end_object(json);
}

static bool is_packed(const struct detail *detail) {
    return detail->type != ENTRY_SAMPLES && detail->type != ENTRY_HITCH;
}

static size_t choose_stride(const struct recording *recording) {
    const size_t max_bytes = (size_t)8 << 20;
    size_t bytes = 0;
    ARRAY_FOR_EACH (detail, &recording->details) {
        bytes += is_packed(detail) ? cursor_left(&detail->body) : 0;
    }
    /* Twice the plain stride, since as many slow frames are kept as strided ones. */
    return bytes <= max_bytes ? 1 : 2 * bytes / max_bytes + 1;
}

/* The time that the slowest max(count / stride, 10) frames exceed. */
static double find_slow_ms(struct json *json, const struct recording *recording,
                           const struct column *times, size_t stride) {
    struct value_list series = summary_gather(recording, times);
    size_t slow = MAX_OF(series.count / stride, 10);
    double ms = series.count > slow ? summary_select(series, series.count - slow - 1) : 0;
    json->text.failed |= !series.values;
    free(series.values);
    return ms;
}

/* Each detail is written as its frame's index, its type, its size and its body. */
void pack_details(struct json *json, const struct recording *recording) {
    const struct column *times = summary_column(recording, "busy_ms");
    size_t stride = choose_stride(recording);
    double slow_ms = find_slow_ms(json, recording, times, stride);
    struct text bytes = {0};
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        bool is_kept = frame % stride == 0 || column_value(times, frame) > slow_ms;
        for (size_t at = is_kept ? recording->frames.items[frame].last_detail : 0; at;) {
            const struct detail *detail = &recording->details.items[at - 1];
            at = detail->previous;
            if (!is_packed(detail)) {
                continue;
            }
            bytes_put_number(&bytes, frame);
            bytes_put_number(&bytes, detail->type);
            bytes_put_number(&bytes, cursor_left(&detail->body));
            text_append_bytes(&bytes, detail->body.at, cursor_left(&detail->body));
        }
    }
    json_integer(json, "detail_stride", (int64_t)stride);
    pack_bytes(json, "details", &bytes);
}

struct candidate {
    size_t frame;
    size_t cost;
    double ms;
};

static int slowest_first(const void *first, const void *second) {
    const struct candidate *a = first;
    const struct candidate *b = second;
    if (a->ms != b->ms) {
        return a->ms < b->ms ? 1 : -1;
    }
    return (a->frame > b->frame) - (a->frame < b->frame);
}

bool pack_choose_slowest(const struct recording *recording, frame_cost *cost_of, size_t budget,
                         bool *is_chosen) {
    const struct column *times = summary_column(recording, "busy_ms");
    struct candidate *candidates = calloc(recording->frames.count + 1, sizeof *candidates);
    if (!candidates) {
        return false;
    }
    size_t count = 0;
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        size_t cost = cost_of(recording, frame);
        double ms = column_value(times, frame);
        if (cost > 0 && number_known(ms)) {
            candidates[count++] = (struct candidate){frame, cost, ms};
        }
    }
    qsort(candidates, count, sizeof *candidates, slowest_first);
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].cost <= budget) {
            budget -= candidates[i].cost;
            is_chosen[candidates[i].frame] = true;
        }
    }
    free(candidates);
    return true;
}
