#include "frame_debugger/gl/probe/mesh.h"

#include "base/number.h"
#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/probe/vertices.h"
#include "gl/names.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 256,
    MARGIN = 8,
    MAX_VERTICES = 600000,
};

/* Each pair of points is the two ends of an edge. */
typedef ARRAY(struct point { vertex_value at; }) point_list;

struct position_guess {
    GLuint index;
    int score;
};

/* GL does not say which attribute is the position, so it goes by name, and then by location. */
static void guess_position(void *data, const struct attribute_input *input) {
    struct position_guess *best = data;
    int score = strcasestr(input->name, "pos") ? 3 : strcasestr(input->name, "vert") ? 2 : 1;
    score += 3 * !attribute_divisor(input->index);
    if (attribute_is_enabled(input->index) &&
        (score > best->score || (score == best->score && input->index < best->index))) {
        *best = (struct position_guess){input->index, score};
    }
}

static struct point *add_points(point_list *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct point *added = ARRAY_PUSH(points);
        if (!added) {
            return NULL;
        }
    }
    return count ? points->items + points->count - count : NULL;
}

static void collect_from_arrays(point_list *ends, const struct frame_draw *draw) {
    struct position_guess position = {0};
    geometry_part_list parts = {0};
    geometry_index_list vertices = {0};
    geometry_index_list edges = {0};
    attribute_visit_inputs(guess_position, &position);
    bool is_known = position.score && geometry_parts(&draw->draw, &parts);
    for (size_t i = 0; is_known && i < parts.count && ends->count < MAX_VERTICES; i++) {
        edges.count = 0;
        is_known = geometry_vertices(&parts.items[i], MAX_VERTICES, &vertices) &&
                   geometry_edges(draw->draw.mode, &vertices, &edges);
        struct point *added = is_known ? add_points(ends, edges.count) : NULL;
        if (added) {
            vertices_read(draw, &parts.items[i], position.index, &edges, &added->at, NULL);
        }
    }
    ARRAY_FINISH(&parts);
    ARRAY_FINISH(&vertices);
    ARRAY_FINISH(&edges);
}

static void collect_from_calls(point_list *ends, const struct frame *frame,
                               const struct frame_event *event) {
    point_list points = {0};
    geometry_index_list vertices = {0};
    geometry_index_list edges = {0};
    for (size_t i = event->call_index; i < event->call_end; i++) {
        const char *name = call_name(&frame->calls.items[i]);
        bool is_vertex =
            name && text_starts_with(name, "glVertex") && strchr("234", name[strlen("glVertex")]);
        struct point *point = is_vertex ? ARRAY_PUSH(&points) : NULL;
        if (point) {
            call_numbers(&frame->calls.items[i], point->at, COUNT_OF(point->at));
        }
    }
    geometry_vertices(&(struct gl_draw){.count = (GLsizei)points.count}, MAX_VERTICES, &vertices);
    geometry_edges(event->draw->draw.mode, &vertices, &edges);
    struct point *added = points.items ? add_points(ends, edges.count) : NULL;
    for (size_t i = 0; added && i < edges.count; i++) {
        added[i] = points.items[edges.items[i]];
    }
    ARRAY_FINISH(&points);
    ARRAY_FINISH(&vertices);
    ARRAY_FINISH(&edges);
}

static bool is_finite(const struct point *point) {
    return __builtin_isfinite(point->at[0] + point->at[1] + point->at[2]);
}

struct extent {
    double middle;
    double size;
};

static struct extent extent_along(const point_list *points, size_t axis) {
    double lowest = __builtin_inf();
    double highest = -__builtin_inf();
    ARRAY_FOR_EACH (point, points) {
        lowest = is_finite(point) ? MIN_OF(lowest, point->at[axis]) : lowest;
        highest = is_finite(point) ? MAX_OF(highest, point->at[axis]) : highest;
    }
    return (struct extent){(lowest + highest) / 2, highest - lowest};
}

/* A flat mesh is seen from the front, and any other from above and to one side. */
static void project(point_list *points) {
    if (extent_along(points, 2).size > 0) {
        ARRAY_FOR_EACH (point, points) {
            double *at = point->at;
            double away = 0.5 * at[0] + 0.866 * at[2];
            at[0] = 0.866 * at[0] - 0.5 * at[2];
            at[1] = 0.906 * at[1] - 0.423 * away;
        }
    }
    struct extent extents[2] = {extent_along(points, 0), extent_along(points, 1)};
    double longest = MAX_OF(extents[0].size, extents[1].size);
    double scale = longest > 0 ? (SIDE - 2 * MARGIN) / longest : 0;
    ARRAY_FOR_EACH (point, points) {
        for (size_t axis = 0; axis < 2; axis++) {
            point->at[axis] = (point->at[axis] - extents[axis].middle) * scale + SIDE / 2.0;
        }
    }
}

/* Each pass brightens a pixel, so that a dense mesh still shows its form. */
static void draw_edge(struct image *image, const double *from, const double *to) {
    static const uint8_t line_color[3] = {0xff, 0xb4, 0x54};
    double longest = MAX_OF(__builtin_fabs(to[0] - from[0]), __builtin_fabs(to[1] - from[1]));
    int steps = MAX_OF(number_ceil(longest), 1);
    for (int step = 0; step <= steps; step++) {
        int x = CLAMP(number_floor(from[0] + (to[0] - from[0]) * step / steps), 0, SIDE - 1);
        int y = CLAMP(number_floor(from[1] + (to[1] - from[1]) * step / steps), 0, SIDE - 1);
        uint8_t *pixel = image->pixels + ((size_t)y * SIDE + x) * 4;
        for (size_t c = 0; c < 3; c++) {
            pixel[c] = pixel[3] ? pixel[c] + (line_color[c] - pixel[c]) / 6 : line_color[c] * 2 / 3;
        }
        pixel[3] = 0xff;
    }
}

void mesh_draw(struct image *image, const struct frame *frame, const struct frame_event *event) {
    assert(frame->has_guards && event->draw);
    point_list ends = {0};
    image_finish(image);
    if (event->draw->is_legacy_draw) {
        collect_from_calls(&ends, frame, event);
    } else {
        collect_from_arrays(&ends, event->draw);
    }
    if (ends.count > 0 && image_allocate(image, SIDE, SIDE)) {
        project(&ends);
        for (size_t i = 0; i + 1 < ends.count; i += 2) {
            if (is_finite(&ends.items[i]) && is_finite(&ends.items[i + 1])) {
                draw_edge(image, ends.items[i].at, ends.items[i + 1].at);
            }
        }
    }
    ARRAY_FINISH(&ends);
}
