/* The values that the draw which a replay has reached feeds to its vertex shader. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "frame_debugger/gl/probe/geometry.h"

typedef double vertex_value[4];

/*
 * One attribute of each of these vertices in the part's first instance. Returns how many components
 * it has. What lies outside its buffer, or was not captured, is UNKNOWN, and false in `is_read`
 * unless that is NULL.
 */
size_t vertices_read(const struct frame_draw *draw, const struct gl_draw *part, GLuint attribute,
                     const geometry_index_list *vertices, vertex_value *values, bool *is_read);

/* Of an attribute whose array is off. */
void vertices_read_constant(GLuint attribute, vertex_value value);

/* The bytes that the attribute's buffer must have, for the part to reach vertex `highest`. */
int64_t vertices_bytes_needed(const struct attribute *array, const struct gl_draw *part,
                              GLuint highest);

enum {
    VERTICES_LISTED = 16
};

struct vertex_table {
    geometry_index_list vertices;
    ARRAY(struct vertex_column {
        char name[FRAME_NAME_SIZE];
        size_t components;
        vertex_value values[VERTICES_LISTED];
        bool is_read[VERTICES_LISTED];
    })
    columns;
};

/* The first few, with every attribute. It is empty for a draw from glBegin or a list. */
void vertex_table_read(struct vertex_table *table, const struct frame_draw *draw);
void vertex_table_finish(struct vertex_table *table);
