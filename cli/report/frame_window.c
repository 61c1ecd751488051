#include "cli/report/frame_window.h"

#include "base/number.h"
#include "cli/recording/details.h"

#include <string.h>

static const enum entry_type detail_types[] = {ENTRY_SAMPLES, ENTRY_HITCH};

void frame_window_init(struct frame_window *window) {
    *window = (struct frame_window){.reader = {&window->recording}};
}

static void choose_columns(struct frame_window *window) {
    window->pace = summary_pace(&window->recording);
    ARRAY_FOR_EACH (column, &window->recording.columns) {
        column->is_skipped = column != window->pace.frame_ms && column != window->pace.busy_ms;
    }
}

static bool keep_body(struct frame_window *window, struct cursor *body) {
    size_t size = cursor_left(body);
    const char *copy = arena_copy(&window->bodies, body->at, size);
    window->reader.is_out_of_memory |= !copy;
    *body = (struct cursor){copy, copy ? copy + size : NULL};
    return copy != NULL;
}

bool frame_window_add(struct frame_window *window, enum entry_type type, struct cursor body) {
    if (type == ENTRY_FRAME && !window->reader.last_frame) {
        choose_columns(window);
    }
    bool is_detail = type == ENTRY_SAMPLES || type == ENTRY_HITCH;
    return (!is_detail || keep_body(window, &body)) &&
           reader_read_entry(&window->reader, type, body);
}

size_t frame_window_count_excess(const struct frame_window *window, size_t max_frames,
                                 size_t max_bytes) {
    const struct recording *recording = &window->recording;
    size_t frame = recording->frames.count;
    for (size_t bytes = 0; frame > 0 && recording->frames.count - frame < max_frames; frame--) {
        for (size_t i = 0; i < COUNT_OF(detail_types); i++) {
            const struct detail *detail = details_find(recording, frame - 1, detail_types[i]);
            bytes += detail ? cursor_left(&detail->body) : 0;
        }
        if (bytes > max_bytes) {
            break;
        }
    }
    return frame;
}

static void drop_values(struct column *column, size_t count) {
    count = MIN_OF(count, column->filled);
    column->filled -= count;
    if (column->filled > 0) {
        memmove(column->values, column->values + count, column->filled * sizeof *column->values);
    }
}

void frame_window_drop(struct frame_window *window, size_t count) {
    struct recording *recording = &window->recording;
    struct recording old = *recording;
    struct arena old_bodies = window->bodies;
    window->bodies = (struct arena){0};
    memset(&recording->details, 0, sizeof recording->details);
    for (size_t index = count; index < old.frames.count; index++) {
        struct recorded_frame frame = old.frames.items[index];
        frame.last_detail = 0;
        for (size_t i = 0; i < COUNT_OF(detail_types); i++) {
            const struct detail *detail = details_find(&old, index, detail_types[i]);
            struct cursor body = detail ? detail->body : (struct cursor){0};
            struct detail *kept =
                detail && keep_body(window, &body) ? ARRAY_PUSH(&recording->details) : NULL;
            if (kept) {
                *kept = (struct detail){detail->type, body, frame.last_detail};
                frame.last_detail = recording->details.count;
            }
        }
        recording->frames.items[index - count] = frame;
    }
    recording->frames.count -= count;
    ARRAY_FOR_EACH (column, &recording->columns) {
        drop_values(column, count);
    }
    ARRAY_FINISH(&old.details);
    arena_finish(&old_bodies);
}

void frame_window_finish(struct frame_window *window) {
    reader_finish(&window->reader);
    recording_finish(&window->recording);
    arena_finish(&window->bodies);
}
