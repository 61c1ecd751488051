/* Draws, with copies of the indices and vertices that they read from the app's own memory. */
#include "base/number.h"
#include "frame_debugger/record/recording.h"
#include "frame_debugger/snapshot/buffer.h"
#include "gl/context.h"
#include "gl/formats.h"

#include <stdlib.h>

enum {
    MOST_ATTRIBUTES = 64
};

struct client_arrays {
    struct frame_client_array items[MOST_ATTRIBUTES];
    size_t count;
};

/* Only what the program reads: an enabled array that it ignores may point at freed memory. */
static void collect_client_array(void *data, const struct attribute_input *input) {
    struct client_arrays *arrays = data;
    if (arrays->count < MOST_ATTRIBUTES &&
        attribute_integer(input->index, GL_VERTEX_ATTRIB_ARRAY_ENABLED)) {
        struct attribute attribute = attribute_read(input->index);
        if (!attribute.buffer && attribute.pointer) {
            arrays->items[arrays->count++].app = attribute;
        }
    }
}

static GLuint element_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
}

static size_t index_bytes(const struct gl_draw *part) {
    return (size_t)MAX_OF(part->count, 0) * gl_type_bytes(part->type);
}

static bool find_index_range(const struct gl_draw *part, GLuint *lowest, GLuint *highest) {
    bool restarts = gl_current->restarts_primitives;
    GLuint buffer = element_buffer();
    size_t count = (size_t)part->count;
    if (!buffer) {
        return part->indices &&
               gl_index_range(part->indices, part->type, count, restarts, lowest, highest);
    }
    void *indices = malloc(index_bytes(part) + 1);
    bool read = indices && buffer_read(buffer, (size_t)part->indices, index_bytes(part), indices);
    bool found = read && gl_index_range(indices, part->type, count, restarts, lowest, highest);
    free(indices);
    if (!read) {
        recorder_abandon("vhud could not read the indices in buffer %u", buffer);
    }
    return found;
}

struct span {
    int64_t first;
    int64_t last;
};

static struct span find_vertex_span(struct gl_draw *draw) {
    struct span span = {INT64_MAX, -1};
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        if (part.count > 0 && !part.type) {
            span.first = MIN_OF(span.first, part.first);
            span.last = MAX_OF(span.last, (int64_t)part.first + part.count - 1);
        }
        /* The range replaces the app's own, which may promise the driver more than was copied. */
        if (part.count > 0 && part.type && find_index_range(&part, &draw->start, &draw->end)) {
            span.first = MIN_OF(span.first, (int64_t)draw->start + part.basevertex);
            span.last = MAX_OF(span.last, (int64_t)draw->end + part.basevertex);
        }
    }
    return span;
}

static const void *copy_array(const struct attribute *array, const struct gl_draw *draw,
                              struct span span) {
    GLuint divisor = attribute_divisor(array->index);
    if (divisor) {
        span.first = draw->baseinstance;
        span.last = span.first + ((int64_t)draw->instancecount - 1) / divisor;
    }
    int64_t element = (int64_t)gl_element_bytes(array->type, (size_t)array->size);
    int64_t stride = array->stride ? array->stride : element;
    int64_t skipped = span.first * stride;
    const char *copy = record_copy((const char *)array->pointer + skipped,
                                   (span.last - span.first) * stride + element);
    return gl_offset_pointer((GLintptr)copy - (GLintptr)skipped);
}

static void copy_client_arrays(struct frame_draw *stored) {
    struct client_arrays arrays = {0};
    attribute_visit_inputs(collect_client_array, &arrays);
    if (arrays.count == 0) {
        return;
    }
    struct span span = find_vertex_span(&stored->draw);
    if (span.first < 0 || span.first > span.last || stored->draw.instancecount <= 0) {
        return;
    }
    for (size_t i = 0; i < arrays.count; i++) {
        arrays.items[i].copy = copy_array(&arrays.items[i].app, &stored->draw, span);
    }
    stored->arrays = record_copy(arrays.items, (int64_t)(arrays.count * sizeof arrays.items[0]));
    stored->array_count = arrays.count;
}

static void copy_client_indices(struct gl_draw *draw) {
    if (!draw->indices_list) {
        draw->indices = record_copy(draw->indices, (int64_t)index_bytes(draw));
        return;
    }
    const void **copies = (const void **)draw->indices_list;
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        copies[i] = record_copy(part.indices, (int64_t)index_bytes(&part));
    }
}

static void copy_lists(struct gl_draw *draw) {
    int64_t integers = draw->drawcount * (int64_t)sizeof(GLint);
    draw->first_list = record_copy(draw->first_list, integers);
    draw->count_list = record_copy(draw->count_list, integers);
    draw->basevertex_list = record_copy(draw->basevertex_list, integers);
    draw->indices_list = record_copy(draw->indices_list, draw->drawcount * (int64_t)sizeof(void *));
}

static void replay_draw(const void *data) {
    gl_draw_issue(&((const struct frame_draw *)data)->draw);
}

static void number_draw(struct frame_event *event, const struct gl_draw *draw) {
    struct frame_summary *summary = &recording->frame->summary;
    size_t *slot = ARRAY_PUSH(&summary->draws);
    if (!slot) {
        recording_out_of_memory();
        return;
    }
    *slot = summary->events.count - 1;
    event->draw_number = summary->draws.count;
    event->triangles = gl_draw_triangles(draw, gl_current->restarts_primitives);
}

void recorder_add_draw(const struct gl_draw *draw) {
    struct frame_event *event = recording_add_event(FRAME_EVENT_DRAW);
    if (!event) {
        return;
    }
    number_draw(event, draw);
    struct gl_guard guard = gl_guard_begin();
    /* The entry is what tells a later link that the program was used. */
    recording_object((struct gl_object){GL_OBJECT_PROGRAM, gl_program_for_stage(GL_VERTEX_SHADER)});
    struct frame_draw stored = {*draw};
    if (!draw->is_indirect) {
        copy_client_arrays(&stored);
        copy_lists(&stored.draw);
        if (recording && draw->type && !element_buffer()) {
            copy_client_indices(&stored.draw);
        }
    }
    gl_guard_end(guard);
    record_call(replay_draw, &stored, sizeof stored);
}
