#include "gl/legacy_draw.h"

#include "base/number.h"
#include "gl/formats.h"
#include "gl/lists.h"

static struct gl_legacy_draw if_executed(struct gl_legacy_draw draw) {
    return gl_is_executing() ? draw : (struct gl_legacy_draw){0};
}

struct gl_legacy_draw gl_legacy_draw_whole(int64_t triangles) {
    gl_list_add_draw(triangles);
    return if_executed((struct gl_legacy_draw){true, true, triangles});
}

struct gl_legacy_draw gl_legacy_draw_begin(GLenum mode) {
    if (!gl_current || gl_current->legacy_draw.is_open) {
        return (struct gl_legacy_draw){0};
    }
    gl_list_take_loose_vertices();
    gl_current->legacy_draw.is_open = true;
    gl_current->legacy_draw.is_unsized = false;
    gl_current->legacy_draw.mode = mode;
    gl_current->legacy_draw.vertices = 0;
    return if_executed((struct gl_legacy_draw){.starts = true});
}

struct gl_legacy_draw gl_legacy_draw_end(void) {
    if (!gl_current || !gl_current->legacy_draw.is_open) {
        return (struct gl_legacy_draw){0};
    }
    struct gl_draw draw = {
        .mode = gl_current->legacy_draw.mode,
        .count = (GLsizei)MIN_OF(gl_current->legacy_draw.vertices, INT32_MAX),
        .instancecount = 1,
        .drawcount = 1,
        .is_indirect = gl_current->legacy_draw.is_unsized,
    };
    int64_t triangles = gl_draw_triangles(&draw);
    gl_current->legacy_draw.is_open = false;
    gl_current->legacy_draw.vertices = 0;
    gl_list_add_draw(triangles);
    return if_executed((struct gl_legacy_draw){
        .ends = true, .triangles = triangles, .mode = draw.mode, .vertices = draw.count});
}

/* A list that only sets state is not a draw, and one called after glBegin supplies vertices. */
static struct gl_legacy_draw draw_of_lists(const struct gl_list_contents *contents) {
    if (gl_current->legacy_draw.is_open) {
        gl_current->legacy_draw.vertices += contents->loose_vertices;
        /* The called list may be redefined before the one being compiled is run. */
        gl_current->legacy_draw.is_unsized |= gl_is_compiling();
        return (struct gl_legacy_draw){0};
    }
    int64_t triangles = contents->is_unsized ? GL_TRIANGLES_UNKNOWN : contents->triangles;
    return if_executed((struct gl_legacy_draw){contents->draws, contents->draws, triangles, true,
                                               contents->touches});
}

struct gl_legacy_draw gl_legacy_draw_call_list(GLuint list) {
    struct gl_list_contents contents = {0};
    if (!gl_current) {
        return (struct gl_legacy_draw){0};
    }
    gl_list_call(list, &contents);
    return draw_of_lists(&contents);
}

static GLuint big_endian(const GLubyte *bytes, size_t size) {
    GLuint value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

static GLuint list_offset(GLenum type, const void *lists, size_t index) {
    switch (type) {
    case GL_BYTE:
        return (GLuint)((const GLbyte *)lists)[index];
    case GL_UNSIGNED_BYTE:
        return ((const GLubyte *)lists)[index];
    case GL_SHORT:
        return (GLuint)((const GLshort *)lists)[index];
    case GL_UNSIGNED_SHORT:
        return ((const GLushort *)lists)[index];
    case GL_INT:
    case GL_UNSIGNED_INT:
        return ((const GLuint *)lists)[index];
    case GL_FLOAT:
        return (GLuint)(GLint)((const GLfloat *)lists)[index];
    default:
        return big_endian((const GLubyte *)lists + index * gl_type_bytes(type),
                          gl_type_bytes(type));
    }
}

struct gl_legacy_draw gl_legacy_draw_call_lists(GLsizei count, GLenum type, const void *lists) {
    if (!gl_has(GL_FEATURE_FIXED_FUNCTION) || !lists || !gl_type_bytes(type)) {
        return (struct gl_legacy_draw){0};
    }
    /* The base cannot be asked for after glBegin, nor known for a list that is called later. */
    if (gl_current->legacy_draw.is_open) {
        gl_current->legacy_draw.is_unsized = true;
        return (struct gl_legacy_draw){0};
    }
    gl_list_leave_unsized();
    GLuint base = (GLuint)gl_get_integer(GL_LIST_BASE);
    struct gl_list_contents contents = {0};
    for (GLsizei i = 0; i < count; i++) {
        gl_list_call(base + list_offset(type, lists, (size_t)i), &contents);
    }
    return draw_of_lists(&contents);
}

struct gl_legacy_draw gl_legacy_draw_mesh(GLenum mode, int64_t columns, int64_t rows) {
    return gl_legacy_draw_whole(mode == GL_FILL ? 2 * MAX_OF(columns, 0) * MAX_OF(rows, 0) : 0);
}
