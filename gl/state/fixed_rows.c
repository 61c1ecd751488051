/* Fixed-function state. Floats hold every enum exactly. */
#include "gl/state/state.h"

#include "gl/state/matrices.h"

#define FLOATS ((GLfloat[]){v[0].f, v[1].f, v[2].f, v[3].f})
#define QUERY (item->row->queries[0])

/* Matrices. An index is a stack, or for the second row a level of one, counted over all stacks. */

static GLuint count_stacks(GLuint owner) {
    (void)owner;
    return MATRIX_FIRST_TEXTURE + (GLuint)gl_get_integer(GL_MAX_TEXTURE_COORDS);
}

static GLuint count_levels(GLuint owner) {
    GLuint count = 0;
    for (GLuint stack = 0; stack < count_stacks(owner); stack++) {
        count += (GLuint)matrix_stack_depth(stack);
    }
    return count;
}

static void read_depth(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    words->i = matrix_stack_depth(item->index);
}

static void write_depth(const struct state_item *item, const union state_word *v) {
    struct matrix_stack contents = {0};
    matrix_stack_read(item->index, &contents);
    contents.depth = (GLint)v[0].i;
    matrix_stack_write(item->index, &contents);
}

/* Reads the stack that holds the item's level, and returns that level. */
static GLfloat *find_level(const struct state_item *item, GLuint *stack,
                           struct matrix_stack *contents) {
    GLint level = (GLint)item->index;
    for (*stack = 0; level >= matrix_stack_depth(*stack); ++*stack) {
        level -= matrix_stack_depth(*stack);
    }
    matrix_stack_read(*stack, contents);
    return contents->levels[level];
}

static void read_matrix(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    GLuint stack;
    struct matrix_stack contents = {0};
    state_store_floats(item, find_level(item, &stack, &contents), words);
}

static void write_matrix(const struct state_item *item, const union state_word *v) {
    GLuint stack;
    struct matrix_stack contents = {0};
    GLfloat *matrix = find_level(item, &stack, &contents);
    for (size_t i = 0; i < COUNT_OF(contents.levels[0]); i++) {
        matrix[i] = v[i].f;
    }
    matrix_stack_write(stack, &contents);
}

static void read_matrix_mode(const struct state_item *item, GLenum query, union state_word *words) {
    (void)item;
    (void)query;
    words->i = matrix_mode();
}

/* Positions and planes are read in eye space, and pass through the modelview when they are set. */
#define IN_EYE_SPACE(name, statement)                                                              \
    static void name(const struct state_item *item, const union state_word *v) {                   \
        GLenum app_mode = matrix_mode();                                                           \
        gl_MatrixMode(GL_MODELVIEW);                                                               \
        gl_PushMatrix();                                                                           \
        gl_LoadIdentity();                                                                         \
        statement;                                                                                 \
        gl_PopMatrix();                                                                            \
        gl_MatrixMode(app_mode);                                                                   \
    }

#define FLOAT_READER(name, statement)                                                              \
    static void name(const struct state_item *item, GLenum query, union state_word *words) {       \
        GLfloat values[4] = {0};                                                                   \
        statement;                                                                                 \
        state_store_floats(item, values, words);                                                   \
    }

/* Makes a reader and a writer that act on the texture unit of the item's index. */
#define IN_UNIT(name, read, write)                                                                 \
    static void read_##name(const struct state_item *item, GLenum query,                           \
                            union state_word *words) {                                             \
        GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);                                        \
        gl_ActiveTexture(GL_TEXTURE0 + item->index);                                               \
        read(item, query, words);                                                                  \
        gl_ActiveTexture((GLenum)app_unit);                                                        \
    }                                                                                              \
    static void write_##name(const struct state_item *item, const union state_word *v) {           \
        GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);                                        \
        gl_ActiveTexture(GL_TEXTURE0 + item->index);                                               \
        write(item, v);                                                                            \
        gl_ActiveTexture((GLenum)app_unit);                                                        \
    }

FLOAT_READER(read_light, gl_GetLightfv(GL_LIGHT0 + item->index, query, values))
FLOAT_READER(read_material, gl_GetMaterialfv(GL_FRONT + item->index, query, values))
FLOAT_READER(get_environment, gl_GetTexEnvfv(item->row->argument, query, values))
FLOAT_READER(get_generator, gl_GetTexGenfv(item->row->argument, query, values))
FLOAT_READER(get_switch, values[0] = gl_IsEnabled(query))
IN_EYE_SPACE(write_light, gl_Lightfv(GL_LIGHT0 + item->index, QUERY, FLOATS))
IN_EYE_SPACE(write_plane,
             gl_ClipPlane(QUERY + item->index, (GLdouble[]){v[0].f, v[1].f, v[2].f, v[3].f}))
IN_EYE_SPACE(set_generator, gl_TexGenfv(item->row->argument, QUERY, FLOATS))
STATE_WRITER(set_environment, gl_TexEnvfv(item->row->argument, QUERY, FLOATS))
STATE_WRITER(set_switch, gl_set_enabled(QUERY, v[0].f != 0))
STATE_WRITER(set_coordinates, gl_MultiTexCoord4fv(GL_TEXTURE0 + item->index, FLOATS))
IN_UNIT(environment, get_environment, set_environment)
IN_UNIT(generator, get_generator, set_generator)
IN_UNIT(unit_switch, get_switch, set_switch)
IN_UNIT(coordinates, state_read_value, set_coordinates)

static void read_plane(const struct state_item *item, GLenum query, union state_word *words) {
    GLdouble plane[4] = {0};
    gl_GetClipPlane(query + item->index, plane);
    for (size_t i = 0; i < COUNT_OF(plane); i++) {
        words[i].f = (GLfloat)plane[i];
    }
}

static GLuint count_faces(GLuint owner) {
    (void)owner;
    return 2;
}

static GLuint count_maps(GLuint owner) {
    (void)owner;
    return GL_MAP1_VERTEX_4 - GL_MAP1_COLOR_4 + 1;
}

/* The raster colour is the current colour at the time, which a later row sets again. */
static void write_raster_position(const struct state_item *item, const union state_word *v) {
    (void)item;
    gl_Color4f(v[4].f, v[5].f, v[6].f, v[7].f);
    gl_WindowPos3f(v[0].f, v[1].f, v[2].f);
}

STATE_WRITER(write_material, gl_Materialfv(GL_FRONT + item->index, QUERY, FLOATS))
STATE_WRITER(write_light_model, gl_LightModelfv(QUERY, FLOATS))
STATE_WRITER(write_fog, gl_Fogfv(QUERY, FLOATS))
STATE_WRITER(write_point, gl_PointParameterfv(QUERY, FLOATS))
STATE_WRITER(write_transfer, gl_PixelTransferf(QUERY, v[0].f))
STATE_WRITER(write_matrix_mode, gl_MatrixMode(v[0].i))
STATE_WRITER(write_client_unit, gl_ClientActiveTexture(v[0].i))
STATE_WRITER(write_alpha_function, gl_AlphaFunc(v[0].i, gl_get_float(GL_ALPHA_TEST_REF)))
STATE_WRITER(write_alpha_reference, gl_AlphaFunc(gl_get_integer(GL_ALPHA_TEST_FUNC), v[0].f))
STATE_WRITER(write_shade_model, gl_ShadeModel(v[0].i))
STATE_WRITER(write_color_material, gl_ColorMaterial(v[0].i, v[1].i))
STATE_WRITER(write_stipple, gl_LineStipple(v[0].i, v[1].i))
STATE_WRITER(write_list_base, gl_ListBase(v[0].i))
STATE_WRITER(write_zoom, gl_PixelZoom(v[0].f, v[1].f))
STATE_WRITER(write_color, gl_Color4fv(FLOATS))
STATE_WRITER(write_secondary_color, gl_SecondaryColor3fv(FLOATS))
STATE_WRITER(write_normal, gl_Normal3fv(FLOATS))
STATE_WRITER(write_fog_coordinate, gl_FogCoordf(v[0].f))
STATE_WRITER(write_edge_flag, gl_EdgeFlag(v[0].i))

#define FIXED GL_FEATURE_FIXED_FUNCTION
#define VALUE(name, types, write, ...)                                                             \
    { name, types, {__VA_ARGS__}, state_read_value, write, FIXED }
#define LIGHT(types, query)                                                                        \
    { NULL, types, {query}, read_light, write_light, FIXED, .limit = GL_MAX_LIGHTS }
#define MATERIAL(types, query)                                                                     \
    { NULL, types, {query}, read_material, write_material, FIXED, .count = count_faces }
#define OF_UNIT(types, query, kind, target)                                                        \
    {                                                                                              \
        NULL, types, {query}, read_##kind, write_##kind, FIXED, .limit = GL_MAX_TEXTURE_UNITS,     \
                                                                .argument = (target)               \
    }
#define ENVIRONMENT(query) OF_UNIT("f", query, environment, GL_TEXTURE_ENV)
#define COMBINER(n)                                                                                \
    ENVIRONMENT(GL_SRC##n##_RGB), ENVIRONMENT(GL_SRC##n##_ALPHA),                                  \
        ENVIRONMENT(GL_OPERAND##n##_RGB), ENVIRONMENT(GL_OPERAND##n##_ALPHA)
#define GENERATOR(axis)                                                                            \
    OF_UNIT("f", GL_TEXTURE_GEN_##axis, unit_switch, 0),                                           \
        OF_UNIT("f", GL_TEXTURE_GEN_MODE, generator, GL_##axis),                                   \
        OF_UNIT("ffff", GL_OBJECT_PLANE, generator, GL_##axis),                                    \
        OF_UNIT("ffff", GL_EYE_PLANE, generator, GL_##axis)
#define TRANSFER(query, neutral)                                                                   \
    { NULL, "f", {query}, state_read_value, write_transfer, FIXED, STATE_TRANSFER, neutral }
#define CHANNEL(name) TRANSFER(GL_##name##_SCALE, BITS_OF_ONE), TRANSFER(GL_##name##_BIAS, 0)

enum {
    BITS_OF_ONE = 0x3f800000
};

static const struct state_row rows[] = {
    {NULL, "i", {0}, read_depth, write_depth, FIXED, .count = count_stacks},
    {NULL, "ffffffffffffffff", {0}, read_matrix, write_matrix, FIXED, .count = count_levels},
    {NULL, "e", {GL_MATRIX_MODE}, read_matrix_mode, write_matrix_mode, FIXED},
    VALUE(NULL, "e", write_client_unit, GL_CLIENT_ACTIVE_TEXTURE),
    {NULL, "ffff", {GL_CLIP_PLANE0}, read_plane, write_plane, FIXED, .limit = GL_MAX_CLIP_PLANES},

    VALUE(NULL, "ffffffff", write_raster_position, GL_CURRENT_RASTER_POSITION,
          GL_CURRENT_RASTER_COLOR),
    VALUE(NULL, "ee", write_color_material, GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER),
    STATE_SWITCH(NULL, GL_COLOR_MATERIAL, FIXED_FUNCTION, 0, false),
    VALUE(NULL, "ffff", write_color, GL_CURRENT_COLOR),
    VALUE(NULL, "fff", write_secondary_color, GL_CURRENT_SECONDARY_COLOR),
    VALUE(NULL, "fff", write_normal, GL_CURRENT_NORMAL),
    VALUE(NULL, "f", write_fog_coordinate, GL_CURRENT_FOG_COORD),
    VALUE(NULL, "b", write_edge_flag, GL_EDGE_FLAG),
    OF_UNIT("ffff", GL_CURRENT_TEXTURE_COORDS, coordinates, 0),

    STATE_SWITCH("lighting", GL_LIGHTING, FIXED_FUNCTION, STATE_BUCKET, false),
    STATE_SWITCH(NULL, GL_NORMALIZE, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_RESCALE_NORMAL, FIXED_FUNCTION, 0, false),
    {NULL, "b", {GL_LIGHT0}, state_read_switch, state_write_switch, FIXED, .limit = GL_MAX_LIGHTS},
    LIGHT("ffff", GL_AMBIENT),
    LIGHT("ffff", GL_DIFFUSE),
    LIGHT("ffff", GL_SPECULAR),
    LIGHT("ffff", GL_POSITION),
    LIGHT("fff", GL_SPOT_DIRECTION),
    LIGHT("f", GL_SPOT_EXPONENT),
    LIGHT("f", GL_SPOT_CUTOFF),
    LIGHT("f", GL_CONSTANT_ATTENUATION),
    LIGHT("f", GL_LINEAR_ATTENUATION),
    LIGHT("f", GL_QUADRATIC_ATTENUATION),
    MATERIAL("ffff", GL_AMBIENT),
    MATERIAL("ffff", GL_DIFFUSE),
    MATERIAL("ffff", GL_SPECULAR),
    MATERIAL("ffff", GL_EMISSION),
    MATERIAL("f", GL_SHININESS),
    VALUE(NULL, "ffff", write_light_model, GL_LIGHT_MODEL_AMBIENT),
    VALUE(NULL, "f", write_light_model, GL_LIGHT_MODEL_LOCAL_VIEWER),
    VALUE(NULL, "f", write_light_model, GL_LIGHT_MODEL_TWO_SIDE),
    VALUE(NULL, "f", write_light_model, GL_LIGHT_MODEL_COLOR_CONTROL),
    VALUE("shade_model", "e", write_shade_model, GL_SHADE_MODEL),

    OF_UNIT("f", GL_TEXTURE_1D, unit_switch, 0),
    OF_UNIT("f", GL_TEXTURE_2D, unit_switch, 0),
    OF_UNIT("f", GL_TEXTURE_3D, unit_switch, 0),
    OF_UNIT("f", GL_TEXTURE_CUBE_MAP, unit_switch, 0),
    OF_UNIT("f", GL_TEXTURE_RECTANGLE, unit_switch, 0),
    OF_UNIT("ffff", GL_TEXTURE_ENV_COLOR, environment, GL_TEXTURE_ENV),
    OF_UNIT("f", GL_TEXTURE_LOD_BIAS, environment, GL_TEXTURE_FILTER_CONTROL),
    OF_UNIT("f", GL_COORD_REPLACE, environment, GL_POINT_SPRITE),
    ENVIRONMENT(GL_TEXTURE_ENV_MODE),
    ENVIRONMENT(GL_COMBINE_RGB),
    ENVIRONMENT(GL_COMBINE_ALPHA),
    ENVIRONMENT(GL_RGB_SCALE),
    ENVIRONMENT(GL_ALPHA_SCALE),
    COMBINER(0),
    COMBINER(1),
    COMBINER(2),
    GENERATOR(S),
    GENERATOR(T),
    GENERATOR(R),
    GENERATOR(Q),

    STATE_SWITCH("fog", GL_FOG, FIXED_FUNCTION, STATE_BUCKET, false),
    VALUE(NULL, "ffff", write_fog, GL_FOG_COLOR),
    VALUE(NULL, "f", write_fog, GL_FOG_MODE),
    VALUE(NULL, "f", write_fog, GL_FOG_DENSITY),
    VALUE(NULL, "f", write_fog, GL_FOG_START),
    VALUE(NULL, "f", write_fog, GL_FOG_END),
    VALUE(NULL, "f", write_fog, GL_FOG_COORD_SRC),
    STATE_SWITCH("alpha_test", GL_ALPHA_TEST, FIXED_FUNCTION, STATE_DRAWING | STATE_BUCKET, false),
    VALUE("alpha_function", "e", write_alpha_function, GL_ALPHA_TEST_FUNC),
    VALUE("alpha_reference", "f", write_alpha_reference, GL_ALPHA_TEST_REF),
    STATE_SWITCH(NULL, GL_POLYGON_STIPPLE, FIXED_FUNCTION, STATE_DRAWING, false),
    STATE_SWITCH(NULL, GL_COLOR_SUM, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_LINE_STIPPLE, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_POINT_SMOOTH, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_POINT_SPRITE, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_VERTEX_PROGRAM_TWO_SIDE, FIXED_FUNCTION, 0, false),
    STATE_SWITCH(NULL, GL_AUTO_NORMAL, FIXED_FUNCTION, 0, false),
    {NULL,
     "b",
     {GL_MAP1_COLOR_4},
     state_read_switch,
     state_write_switch,
     FIXED,
     .count = count_maps},
    {NULL,
     "b",
     {GL_MAP2_COLOR_4},
     state_read_switch,
     state_write_switch,
     FIXED,
     .count = count_maps},
    VALUE(NULL, "ii", write_stipple, GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN),
    VALUE(NULL, "f", write_point, GL_POINT_SIZE_MIN),
    VALUE(NULL, "f", write_point, GL_POINT_SIZE_MAX),
    VALUE(NULL, "fff", write_point, GL_POINT_DISTANCE_ATTENUATION),
    VALUE(NULL, "e", state_write_hint, GL_PERSPECTIVE_CORRECTION_HINT),
    VALUE(NULL, "e", state_write_hint, GL_FOG_HINT),
    VALUE(NULL, "i", write_list_base, GL_LIST_BASE),

    VALUE(NULL, "ff", write_zoom, GL_ZOOM_X, GL_ZOOM_Y),
    TRANSFER(GL_MAP_COLOR, 0),
    CHANNEL(RED),
    CHANNEL(GREEN),
    CHANNEL(BLUE),
    CHANNEL(ALPHA),
    CHANNEL(DEPTH),
};

const struct state_table state_of_fixed_function = {rows, COUNT_OF(rows)};
