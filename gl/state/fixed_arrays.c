#include "gl/state/fixed_arrays.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/state/state.h"

#define QUERIES(name)                                                                              \
    GL_##name##_ARRAY, GL_##name##_ARRAY_STRIDE, GL_##name##_ARRAY_POINTER,                        \
        GL_##name##_ARRAY_BUFFER_BINDING

/* The last is one for each texture unit. */
static const struct kind {
    const char *name;
    GLenum array;
    GLenum stride;
    GLenum pointer;
    GLenum buffer;
    GLenum type; /* GL_NONE for bytes */
    GLenum size; /* or */
    GLint fixed_size;
} kinds[] = {
    {"gl_Vertex", QUERIES(VERTEX), GL_VERTEX_ARRAY_TYPE, GL_VERTEX_ARRAY_SIZE},
    {"gl_Normal", QUERIES(NORMAL), GL_NORMAL_ARRAY_TYPE, GL_NONE, 3},
    {"gl_Color", QUERIES(COLOR), GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_SIZE},
    {"gl_SecondaryColor", QUERIES(SECONDARY_COLOR), GL_SECONDARY_COLOR_ARRAY_TYPE,
     GL_SECONDARY_COLOR_ARRAY_SIZE},
    {"gl_FogCoord", QUERIES(FOG_COORD), GL_FOG_COORD_ARRAY_TYPE, GL_NONE, 1},
    {"edge flag", QUERIES(EDGE_FLAG), GL_NONE, GL_NONE, 1},
    {"gl_MultiTexCoord", QUERIES(TEXTURE_COORD), GL_TEXTURE_COORD_ARRAY_TYPE,
     GL_TEXTURE_COORD_ARRAY_SIZE},
};

enum {
    FIRST_COORDINATES = ATTRIBUTE_FIRST_FIXED + COUNT_OF(kinds) - 1
};

static const struct kind *kind_of(GLuint index) {
    return &kinds[MIN_OF(index, (GLuint)FIRST_COORDINATES) - ATTRIBUTE_FIRST_FIXED];
}

/* Returns the unit to select again afterwards. */
static GLenum select_unit(GLuint index) {
    GLenum app_unit = (GLenum)gl_get_integer(GL_CLIENT_ACTIVE_TEXTURE);
    gl_ClientActiveTexture(index >= FIRST_COORDINATES ? GL_TEXTURE0 + index - FIRST_COORDINATES
                                                      : app_unit);
    return app_unit;
}

GLuint fixed_array_count(void) {
    return gl_has(GL_FEATURE_FIXED_FUNCTION)
               ? (GLuint)(COUNT_OF(kinds) - 1 + gl_get_integer(GL_MAX_TEXTURE_COORDS))
               : 0;
}

const char *fixed_array_name(GLuint index) {
    return kind_of(index)->name;
}

bool fixed_array_is_enabled(GLuint index) {
    GLenum app_unit = select_unit(index);
    bool is_enabled = gl_IsEnabled(kind_of(index)->array);
    gl_ClientActiveTexture(app_unit);
    return is_enabled;
}

struct attribute fixed_array_read(GLuint index) {
    const struct kind *kind = kind_of(index);
    GLenum app_unit = select_unit(index);
    void *pointer = NULL;
    gl_GetPointerv(kind->pointer, &pointer);
    struct attribute array = {
        .index = index,
        .buffer = (GLuint)gl_get_integer(kind->buffer),
        .size = kind->size ? gl_get_integer(kind->size) : kind->fixed_size,
        .type = kind->type ? (GLenum)gl_get_integer(kind->type) : GL_UNSIGNED_BYTE,
        .stride = gl_get_integer(kind->stride),
        .pointer = pointer,
    };
    gl_ClientActiveTexture(app_unit);
    return array;
}

void fixed_array_write(const struct attribute *a) {
    GLenum app_unit = select_unit(a->index);
    switch (kind_of(a->index)->array) {
    case GL_VERTEX_ARRAY:
        gl_VertexPointer(a->size, a->type, a->stride, a->pointer);
        break;
    case GL_NORMAL_ARRAY:
        gl_NormalPointer(a->type, a->stride, a->pointer);
        break;
    case GL_COLOR_ARRAY:
        gl_ColorPointer(a->size, a->type, a->stride, a->pointer);
        break;
    case GL_SECONDARY_COLOR_ARRAY:
        gl_SecondaryColorPointer(a->size, a->type, a->stride, a->pointer);
        break;
    case GL_FOG_COORD_ARRAY:
        gl_FogCoordPointer(a->type, a->stride, a->pointer);
        break;
    case GL_EDGE_FLAG_ARRAY:
        gl_EdgeFlagPointer(a->stride, a->pointer);
        break;
    default:
        gl_TexCoordPointer(a->size, a->type, a->stride, a->pointer);
    }
    gl_ClientActiveTexture(app_unit);
}

static GLuint count_arrays(GLuint owner) {
    (void)owner;
    return fixed_array_count();
}

static void read_enabled(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    words->i = fixed_array_is_enabled(ATTRIBUTE_FIRST_FIXED + item->index);
}

static void write_enabled(const struct state_item *item, const union state_word *v) {
    GLuint index = ATTRIBUTE_FIRST_FIXED + item->index;
    GLenum app_unit = select_unit(index);
    (v[0].i ? gl_EnableClientState : gl_DisableClientState)(kind_of(index)->array);
    gl_ClientActiveTexture(app_unit);
}

static const struct state_row rows[] = {
    {NULL, "b", {0}, read_enabled, write_enabled, .tags = STATE_DRAWING, .count = count_arrays},
    {NULL,
     "iiebbii",
     {0},
     state_read_pointer,
     state_write_pointer,
     .tags = STATE_BINDING,
     .count = count_arrays,
     .argument = ATTRIBUTE_FIRST_FIXED,
     .names = state_names_a_buffer},
};

const struct state_table state_of_fixed_arrays = {rows, COUNT_OF(rows)};
