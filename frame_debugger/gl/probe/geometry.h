/* Which vertices the draw that a replay has reached reads, and how it joins them. */
#pragma once

#include "base/array.h"
#include "gl/draw.h"

typedef ARRAY(struct gl_draw) geometry_part_list;
typedef ARRAY(GLuint) geometry_index_list;

#define GEOMETRY_RESTART UINT32_MAX

/* Appends the plain draws that it stands for, indirect ones too. False if they cannot be known. */
bool geometry_parts(const struct gl_draw *draw, geometry_part_list *parts);

/* Replaces the list with the part's first vertices, base vertex included. */
bool geometry_vertices(const struct gl_draw *part, size_t max, geometry_index_list *vertices);

/* Appends a pair for each edge. A point, and a corner of a patch, is paired with itself. */
bool geometry_edges(GLenum mode, const geometry_index_list *vertices, geometry_index_list *edges);
