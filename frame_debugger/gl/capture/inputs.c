/* The indices and vertices that a draw reads from the app's own memory, or through its maps. */
#include "base/app_memory.h"
#include "base/number.h"
#include "frame_debugger/gl/capture/cost.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/copy/buffer.h"
#include "gl/formats.h"
#include "gl/restart.h"

#include <stdlib.h>

enum {
    MAX_ARRAYS = 64
};

struct arrays {
    struct attribute items[MAX_ARRAYS];
    size_t count;
};

/* Only what the program reads: an enabled array that it ignores may point at freed memory. */
static void collect_array(void *data, const struct attribute_input *input) {
    struct arrays *arrays = data;
    if (arrays->count == MAX_ARRAYS || !attribute_is_enabled(input->index)) {
        return;
    }
    struct attribute array = attribute_read(input->index);
    if (!array.buffer && array.pointer) {
        arrays->items[arrays->count++] = array;
    } else if (array.buffer && capture_has_persistent_maps() &&
               buffer_status(array.buffer).persistent_map) {
        arrays->items[arrays->count++] = attribute_locate(input->index);
    }
}

static GLuint element_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
}

static size_t index_bytes(const struct gl_draw *part) {
    return (size_t)MAX_OF(part->count, 0) * gl_type_bytes(part->type);
}

static bool find_index_range(const struct gl_draw *part, GLuint *lowest, GLuint *highest) {
    int64_t restart = gl_restart_index(part->type);
    GLuint buffer = element_buffer();
    size_t count = (size_t)part->count;
    if (!buffer) {
        return part->indices &&
               gl_index_range(part->indices, part->type, count, restart, lowest, highest);
    }
    capture_cost_before_read();
    void *indices = malloc(index_bytes(part) + 1);
    bool read = indices && buffer_read(buffer, (size_t)part->indices, index_bytes(part), indices);
    bool found = read && gl_index_range(indices, part->type, count, restart, lowest, highest);
    free(indices);
    if (!read) {
        capture_abandon("vhud could not read the indices in buffer %u", buffer);
    }
    return found;
}

static struct vertex_range find_vertex_range(struct gl_draw *draw) {
    struct vertex_range range = EMPTY_VERTEX_RANGE;
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        if (part.count > 0 && !part.type) {
            range.first = MIN_OF(range.first, part.first);
            range.last = MAX_OF(range.last, (int64_t)part.first + part.count - 1);
        }
        /* The range replaces the app's own, which may promise the driver more than was copied. */
        if (part.count > 0 && part.type && find_index_range(&part, &draw->start, &draw->end)) {
            range.first = MIN_OF(range.first, (int64_t)draw->start + part.basevertex);
            range.last = MAX_OF(range.last, (int64_t)draw->end + part.basevertex);
        }
    }
    return range;
}

struct extent {
    int64_t skipped;
    int64_t size;
};

static struct extent extent_of(const struct attribute *array, const struct gl_draw *draw,
                               struct vertex_range range) {
    GLuint divisor = attribute_divisor(array->index);
    if (divisor) {
        range.first = draw->baseinstance;
        range.last = range.first + ((int64_t)draw->instancecount - 1) / divisor;
    }
    int64_t element = (int64_t)gl_element_bytes(array->type, (size_t)array->size);
    int64_t stride = array->stride ? array->stride : element;
    return (struct extent){range.first * stride, (range.last - range.first) * stride + element};
}

static bool copy_array(struct frame_client_array *kept, const struct attribute *array,
                       struct extent extent) {
    const char *start = (const char *)array->pointer + extent.skipped;
    /* Nothing tells whether fixed function reads an array, and an idle one may dangle. */
    if (array->index >= ATTRIBUTE_FIRST_FIXED &&
        !app_memory_is_readable(start, (size_t)extent.size)) {
        return false;
    }
    const char *copy = capture_copy_padded(start, extent.size);
    *kept = (struct frame_client_array){
        *array, gl_offset_pointer((GLintptr)copy - (GLintptr)extent.skipped)};
    return true;
}

static void copy_arrays(struct frame_draw *stored, const struct vertex_range *given) {
    struct arrays arrays = {.count = 0};
    attribute_visit_inputs(collect_array, &arrays);
    struct vertex_range range = EMPTY_VERTEX_RANGE;
    if (arrays.count > 0 && !stored->draw.is_indirect) {
        range = given ? *given : find_vertex_range(&stored->draw);
    }
    bool reads = range.first >= 0 && range.first <= range.last && stored->draw.instancecount > 0;
    struct frame_client_array kept[MAX_ARRAYS];
    size_t count = 0;
    for (const struct attribute *array = arrays.items; array < arrays.items + arrays.count;
         array++) {
        struct extent extent =
            reads ? extent_of(array, &stored->draw, range) : (struct extent){0, -1};
        if (array->buffer && (reads || stored->draw.is_indirect) && !given) {
            capture_read(array->buffer, (intptr_t)array->pointer + extent.skipped, extent.size);
        } else if (!array->buffer && stored->draw.is_indirect) {
            capture_abandon_unless_rejected(
                "it draws from the app's own memory, with a count that only the GPU knows");
        } else if (!array->buffer && reads) {
            count += copy_array(&kept[count], array, extent);
        }
    }
    stored->arrays = count ? capture_copy(kept, (int64_t)(count * sizeof kept[0])) : NULL;
    stored->array_count = count;
}

static void copy_client_indices(struct gl_draw *draw) {
    if (!draw->indices_list) {
        draw->indices = capture_copy_padded(draw->indices, (int64_t)index_bytes(draw));
        return;
    }
    const void **copies = (const void **)draw->indices_list;
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        copies[i] = capture_copy_padded(part.indices, (int64_t)index_bytes(&part));
    }
}

static void copy_lists(struct gl_draw *draw) {
    int64_t integers = draw->drawcount * (int64_t)sizeof(GLint);
    draw->first_list = capture_copy_padded(draw->first_list, integers);
    draw->count_list = capture_copy_padded(draw->count_list, integers);
    draw->basevertex_list = capture_copy_padded(draw->basevertex_list, integers);
    draw->indices_list =
        capture_copy_padded(draw->indices_list, draw->drawcount * (int64_t)sizeof(void *));
}

static void read_mapped_indices(const struct gl_draw *draw) {
    for (GLintptr i = 0; i < draw->drawcount; i++) {
        struct gl_draw part = gl_draw_part(draw, (size_t)i);
        capture_read(element_buffer(), (intptr_t)part.indices, (int64_t)index_bytes(&part));
    }
}

/* A compatibility profile takes the commands from the app's memory too. */
static void copy_commands(struct gl_draw *draw) {
    int64_t size = (draw->type ? 5 : 4) * (int64_t)sizeof(GLuint);
    if (gl_bound_name(GL_OBJECT_BUFFER, GL_DRAW_INDIRECT_BUFFER)) {
        capture_read_bound(GL_DRAW_INDIRECT_BUFFER, 0, -1);
    } else if (!draw->maxdrawcount) {
        int64_t stride = draw->stride ? draw->stride : size;
        draw->indirect = capture_copy(draw->indirect, (draw->drawcount - 1) * stride + size);
    }
    if (draw->maxdrawcount) {
        capture_read_bound(GL_PARAMETER_BUFFER, 0, -1);
    }
    capture_read_bound(GL_ELEMENT_ARRAY_BUFFER, 0, -1);
}

static void copy_indices(struct frame_draw *stored) {
    struct gl_draw *draw = &stored->draw;
    copy_lists(draw);
    stored->as_called.first_list = draw->first_list;
    stored->as_called.count_list = draw->count_list;
    stored->as_called.basevertex_list = draw->basevertex_list;
    stored->as_called.indices_list = draw->indices_list;
    if (current_capture && draw->type && !element_buffer()) {
        copy_client_indices(draw);
    } else if (draw->type && capture_has_persistent_maps()) {
        read_mapped_indices(draw);
    }
}

void capture_copy_inputs(struct frame_draw *stored, const struct vertex_range *range) {
    if (!range && stored->draw.is_indirect) {
        copy_commands(&stored->draw);
    } else if (!range) {
        copy_indices(stored);
    }
    /* The copied indices tell which vertices are read. */
    if (current_capture) {
        copy_arrays(stored, range);
    }
}
