#include "frame_debugger/gl/probe/vertices.h"

#include "base/number.h"
#include "gl/copy/buffer.h"
#include "gl/formats.h"

#include <stdlib.h>

static bool is_signed(GLenum type) {
    return type == GL_BYTE || type == GL_SHORT || type == GL_INT || type == GL_INT_2_10_10_10_REV;
}

static double decode_component(const struct attribute *array, const void *bytes, size_t index) {
    GLenum type = array->type;
    unsigned bits = 8 * (unsigned)gl_type_bytes(type);
    double value = gl_read_number(type, bytes, index);
    bool is_whole = is_signed(type) || type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_SHORT ||
                    type == GL_UNSIGNED_INT || type == GL_UNSIGNED_INT_2_10_10_10_REV;
    if (type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV) {
        bits = index < 3 ? 10 : 2;
        GLuint field =
            (GLuint)gl_read_number(GL_UNSIGNED_INT, bytes, 0) >> 10 * index & ((1U << bits) - 1);
        value = is_signed(type) && field >> (bits - 1) ? (double)field - (1U << bits) : field;
    }
    if (!array->is_normalized || array->is_integer || !is_whole) {
        return value;
    }
    double largest = (double)((UINT64_C(1) << (bits - is_signed(type))) - 1);
    return MAX_OF(value / largest, -1);
}

static size_t component_count(const struct attribute *array) {
    return array->size == GL_BGRA ? 4 : (size_t)CLAMP(array->size, 0, 4);
}

static void decode(const struct attribute *array, const void *bytes, vertex_value value) {
    for (size_t i = 0; i < component_count(array); i++) {
        value[i] = decode_component(array, bytes, array->size == GL_BGRA && i < 3 ? 2 - i : i);
    }
}

static int64_t element_bytes(const struct attribute *array) {
    return (int64_t)gl_element_bytes(array->type, (size_t)array->size);
}

static int64_t offset_of(const struct attribute *array, int64_t element) {
    return element * (array->stride ? array->stride : element_bytes(array));
}

int64_t vertices_bytes_needed(const struct attribute *array, const struct gl_draw *part,
                              GLuint highest) {
    GLuint divisor = attribute_divisor(array->index);
    int64_t last =
        divisor ? part->baseinstance + ((int64_t)part->instancecount - 1) / divisor : highest;
    return (intptr_t)array->pointer + offset_of(array, last) + element_bytes(array);
}

void vertices_read_constant(GLuint attribute, vertex_value value) {
    GLfloat constant[4] = {0};
    gl_GetVertexAttribfv(attribute, GL_CURRENT_VERTEX_ATTRIB, constant);
    for (size_t i = 0; i < COUNT_OF(constant); i++) {
        value[i] = constant[i];
    }
}

/* Offsets from `start` up to `end` can be read at `bytes`, counted from the array's own start. */
struct array_view {
    const char *bytes;
    int64_t start;
    int64_t end;
    void *owned;
};

static struct array_view open_array(const struct frame_draw *draw, const struct attribute *array,
                                    int64_t start, int64_t end) {
    for (size_t i = 0; !array->buffer && i < draw->array_count; i++) {
        if (draw->arrays[i].app.index == array->index) {
            return (struct array_view){(const char *)draw->arrays[i].copy + start, start, end};
        }
    }
    int64_t base = (intptr_t)array->pointer;
    end = array->buffer ? MIN_OF(end, (int64_t)buffer_status(array->buffer).size - base) : 0;
    void *copy = start < end ? malloc((size_t)(end - start)) : NULL;
    bool is_read =
        copy && buffer_read(array->buffer, (size_t)(base + start), (size_t)(end - start), copy);
    return (struct array_view){is_read ? copy : NULL, start, end, copy};
}

static void note_read(bool *is_read, size_t index) {
    if (is_read) {
        is_read[index] = true;
    }
}

size_t vertices_read(const struct frame_draw *draw, const struct gl_draw *part, GLuint attribute,
                     const geometry_index_list *vertices, vertex_value *values, bool *is_read) {
    if (!attribute_is_enabled(attribute)) {
        for (size_t i = 0; i < vertices->count; i++) {
            vertices_read_constant(attribute, values[i]);
            note_read(is_read, i);
        }
        return 4;
    }
    struct attribute array = attribute_locate(attribute);
    bool is_instanced = attribute_divisor(attribute) > 0;
    int64_t start = INT64_MAX;
    int64_t end = 0;
    ARRAY_FOR_EACH (vertex, vertices) {
        int64_t offset = offset_of(&array, is_instanced ? part->baseinstance : *vertex);
        start = *vertex == GEOMETRY_RESTART ? start : MIN_OF(start, offset);
        end = *vertex == GEOMETRY_RESTART ? end : MAX_OF(end, offset + element_bytes(&array));
    }
    struct array_view window = open_array(draw, &array, MIN_OF(start, end), end);
    for (size_t i = 0; i < vertices->count; i++) {
        GLuint vertex = vertices->items[i];
        int64_t offset = offset_of(&array, is_instanced ? part->baseinstance : vertex);
        for (size_t c = 0; c < 4; c++) {
            values[i][c] = c < component_count(&array) ? UNKNOWN : 0;
        }
        if (window.bytes && vertex != GEOMETRY_RESTART &&
            offset + element_bytes(&array) <= window.end) {
            decode(&array, window.bytes + (offset - window.start), values[i]);
            note_read(is_read, i);
        }
    }
    free(window.owned);
    return component_count(&array);
}

struct listing {
    struct vertex_table *table;
    const struct frame_draw *draw;
    const struct gl_draw *part;
};

static void add_column(void *data, const struct attribute_input *input) {
    const struct listing *listing = data;
    struct vertex_column *column = ARRAY_PUSH(&listing->table->columns);
    if (column) {
        text_format(column->name, sizeof column->name, "%s", input->name);
        column->components =
            vertices_read(listing->draw, listing->part, input->index, &listing->table->vertices,
                          column->values, column->is_read);
    }
}

void vertex_table_read(struct vertex_table *table, const struct frame_draw *draw) {
    geometry_part_list parts = {0};
    *table = (struct vertex_table){0};
    if (geometry_parts(&draw->draw, &parts) && parts.count > 0 &&
        geometry_vertices(parts.items, VERTICES_LISTED, &table->vertices)) {
        attribute_visit_inputs(add_column, &(struct listing){table, draw, parts.items});
    } else {
        table->vertices.count = 0;
    }
    ARRAY_FINISH(&parts);
}

void vertex_table_finish(struct vertex_table *table) {
    ARRAY_FINISH(&table->vertices);
    ARRAY_FINISH(&table->columns);
}
