#include "cli/report/samples.h"

#include "cli/recording/details.h"
#include "cli/report/packing.h"

#include <stdlib.h>

/* As the recording holds them, for the slow frames and again for the ordinary ones. */
static const size_t max_bytes = (size_t)2 << 20;

enum frame_flag {
    FRAME_IS_SLOW = 1,
    FRAME_IS_KEPT = 2,
    FRAME_IS_LEFT_OUT = 4,
};

/* At least 1 for a frame that was sampled. */
static size_t size_of_samples(const struct recording *recording, size_t frame) {
    const struct detail *samples = details_find(recording, frame, ENTRY_SAMPLES);
    return samples ? 1 + cursor_left(&samples->body) : 0;
}

static size_t size_if_slow(const struct recording *recording, size_t frame) {
    return details_find(recording, frame, ENTRY_HITCH) ? size_of_samples(recording, frame) : 0;
}

static size_t size_if_ordinary(const struct recording *recording, size_t frame) {
    return size_of_samples(recording, frame) - size_if_slow(recording, frame);
}

/* Evenly, so that those that are kept still stand for all. */
static void choose_ordinary(const struct recording *recording, bool *is_chosen) {
    size_t bytes = 0;
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        bytes += size_if_ordinary(recording, frame);
    }
    size_t stride = bytes / max_bytes + 1;
    for (size_t frame = 0, seen = 0; frame < recording->frames.count; frame++) {
        if (size_if_ordinary(recording, frame)) {
            is_chosen[frame] = seen++ % stride == 0;
        }
    }
}

static void request_symbols(const struct recording *recording, const bool *is_chosen,
                            struct sample_buffer *buffer) {
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        struct stack_samples samples = {0};
        if (is_chosen[frame]) {
            samples = details_samples(recording, frame, buffer);
        }
        for (size_t i = 0; i < samples.count; i++) {
            symbols_request(&samples.items[i].stack);
        }
    }
    symbols_wait(-1);
}

static void put_frame_samples(struct text *bytes, struct stack_samples samples,
                              struct stack_table *stacks) {
    bytes_put_number(bytes, samples.count);
    for (size_t i = 0; i < samples.count; i++) {
        const struct stack_sample *sample = &samples.items[i];
        bytes_put_number(bytes, stack_table_add(stacks, sample->stack));
        bytes_put_number(bytes, sample->activity);
        bytes_put_number(bytes, stack_table_add_text(stacks, sample->call));
        bytes_put_number(bytes, (uint64_t)sample->ns);
    }
}

static void put_activities(struct json *json) {
    json_begin_array(json, "activities");
    for (size_t activity = 0; activity < ACTIVITY_COUNT; activity++) {
        json_begin_object(json, NULL);
        json_string(json, "name", activity_names[activity]);
        json_string(json, "label", activity_labels[activity]);
        json_end_object(json);
    }
    json_end_array(json);
}

/* A frame that is slow or sampled is written as its index, its flags, and any samples it keeps. */
void put_samples(struct json *json, const struct recording *recording, struct stack_table *stacks) {
    bool *is_chosen = calloc(recording->frames.count + 1, sizeof *is_chosen);
    if (!is_chosen || !pack_choose_slowest(recording, size_if_slow, max_bytes, is_chosen)) {
        json->text.failed = true;
        free(is_chosen);
        return;
    }
    choose_ordinary(recording, is_chosen);
    struct sample_buffer buffer = {0};
    request_symbols(recording, is_chosen, &buffer);
    struct text bytes = {0};
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        unsigned flags = details_find(recording, frame, ENTRY_HITCH) ? FRAME_IS_SLOW : 0;
        if (size_of_samples(recording, frame)) {
            flags |= is_chosen[frame] ? FRAME_IS_KEPT : FRAME_IS_LEFT_OUT;
        }
        if (flags) {
            bytes_put_number(&bytes, frame);
            bytes_put_number(&bytes, flags);
        }
        if (is_chosen[frame]) {
            put_frame_samples(&bytes, details_samples(recording, frame, &buffer), stacks);
        }
    }
    put_activities(json);
    pack_bytes(json, "samples", &bytes);
    json->text.failed |= !sample_buffer_finish(&buffer);
    free(is_chosen);
}
