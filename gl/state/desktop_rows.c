/* The context state that desktop GL has and GLES lacks, except fixed function. */
#include "gl/state/state.h"

#include "gl/context.h"

static void read_indexed_floats(const struct state_item *item, GLenum query,
                                union state_word *words) {
    GLfloat values[STATE_MAX_WORDS] = {0};
    GL_BY_FEATURE(VIEWPORT_ARRAY, GetFloati_v)(query, item->index, values);
    state_store_floats(item, values, words);
}

static void read_scissor_switch(const struct state_item *item, GLenum query,
                                union state_word *words) {
    words->i = GL_BY_FEATURE(VIEWPORT_ARRAY, IsEnabledi)(query, item->index);
}

static void write_scissor_switch(const struct state_item *item, const union state_word *v) {
    gl_Enablei_type *set =
        v[0].i ? GL_BY_FEATURE(VIEWPORT_ARRAY, Enablei) : GL_BY_FEATURE(VIEWPORT_ARRAY, Disablei);
    set(GL_SCISSOR_TEST, item->index);
}

/* A core profile takes only both faces at once, and reports one mode. */
static void write_polygon_mode(const struct state_item *item, const union state_word *v) {
    (void)item;
    gl_PolygonMode(GL_FRONT_AND_BACK, v[0].i);
    if (v[1].i && v[1].i != v[0].i) {
        gl_PolygonMode(GL_BACK, v[1].i);
    }
}

STATE_WRITER(write_viewport,
             GL_BY_FEATURE(VIEWPORT_ARRAY, ViewportIndexedf)(item->index, v[0].f, v[1].f, v[2].f,
                                                             v[3].f))
STATE_WRITER(write_scissor, GL_BY_FEATURE(VIEWPORT_ARRAY, ScissorIndexed)(item->index, v[0].i,
                                                                          v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_logic_op, gl_LogicOp(v[0].i))
STATE_WRITER(write_point_size, gl_PointSize(v[0].f))
STATE_WRITER(write_point_parameter, gl_PointParameterf(item->row->queries[0], v[0].f))
STATE_WRITER(write_restart_index, gl_PrimitiveRestartIndex(v[0].i))
STATE_WRITER(write_provoking_vertex, gl_ProvokingVertex(v[0].i))
STATE_WRITER(write_clamp, gl_ClampColor(item->row->queries[0], v[0].i))
STATE_WRITER(write_patch_levels, gl_PatchParameterfv(item->row->queries[0],
                                                     (GLfloat[]){v[0].f, v[1].f, v[2].f, v[3].f}))

#define VALUE(name, types, query, write, feature)                                                  \
    { name, types, {query}, state_read_value, write, GL_FEATURE_##feature }
#define OF_VIEWPORT(types, query, read, write)                                                     \
    {                                                                                              \
        NULL, types, {query}, read, write, GL_FEATURE_VIEWPORT_ARRAY, STATE_LIMITS,                \
            .limit = GL_MAX_VIEWPORTS                                                              \
    }

#define COMPRESSED_BLOCK(way)                                                                      \
    STATE_PIXEL_STORE(GL_##way##_COMPRESSED_BLOCK_WIDTH, DESKTOP, 0),                              \
        STATE_PIXEL_STORE(GL_##way##_COMPRESSED_BLOCK_HEIGHT, DESKTOP, 0),                         \
        STATE_PIXEL_STORE(GL_##way##_COMPRESSED_BLOCK_DEPTH, DESKTOP, 0),                          \
        STATE_PIXEL_STORE(GL_##way##_COMPRESSED_BLOCK_SIZE, DESKTOP, 0)

static const struct state_row rows[] = {
    /* The plain rows have set every viewport at once; these correct those that differ. */
    OF_VIEWPORT("ffff", GL_VIEWPORT, read_indexed_floats, write_viewport),
    OF_VIEWPORT("iiii", GL_SCISSOR_BOX, state_read_indexed, write_scissor),
    {NULL,
     "b",
     {GL_SCISSOR_TEST},
     read_scissor_switch,
     write_scissor_switch,
     GL_FEATURE_VIEWPORT_ARRAY,
     STATE_TRANSFER | STATE_LIMITS,
     .limit = GL_MAX_VIEWPORTS},

    STATE_SWITCH("srgb_write", GL_FRAMEBUFFER_SRGB, DESKTOP, STATE_DRAWING | STATE_TRANSFER, false),
    STATE_SWITCH("logic_op", GL_COLOR_LOGIC_OP, DESKTOP, STATE_DRAWING | STATE_BUCKET, false),
    STATE_SWITCH("multisample", GL_MULTISAMPLE, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_SAMPLE_ALPHA_TO_ONE, DESKTOP, STATE_DRAWING, false),
    STATE_SWITCH(NULL, GL_LINE_SMOOTH, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_POLYGON_SMOOTH, DESKTOP, STATE_DRAWING, false),
    STATE_SWITCH(NULL, GL_POLYGON_OFFSET_LINE, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_POLYGON_OFFSET_POINT, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_PROGRAM_POINT_SIZE, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_TEXTURE_CUBE_MAP_SEAMLESS, DESKTOP, 0, false),
    STATE_SWITCH(NULL, GL_PRIMITIVE_RESTART, DESKTOP3, 0, false),
    {"polygon_mode",
     "ee",
     {GL_POLYGON_MODE},
     state_read_value,
     write_polygon_mode,
     GL_FEATURE_DESKTOP,
     STATE_DRAWING | STATE_BUCKET,
     GL_FILL},
    VALUE(NULL, "e", GL_LOGIC_OP_MODE, write_logic_op, DESKTOP),
    VALUE("point_size", "f", GL_POINT_SIZE, write_point_size, DESKTOP),
    VALUE(NULL, "f", GL_POINT_FADE_THRESHOLD_SIZE, write_point_parameter, DESKTOP),
    VALUE(NULL, "f", GL_POINT_SPRITE_COORD_ORIGIN, write_point_parameter, DESKTOP),
    VALUE(NULL, "i", GL_PRIMITIVE_RESTART_INDEX, write_restart_index, DESKTOP3),
    VALUE(NULL, "e", GL_PROVOKING_VERTEX, write_provoking_vertex, DESKTOP3),
    VALUE(NULL, "e", GL_CLAMP_READ_COLOR, write_clamp, DESKTOP3),
    VALUE(NULL, "e", GL_CLAMP_VERTEX_COLOR, write_clamp, DESKTOP3),
    VALUE(NULL, "e", GL_CLAMP_FRAGMENT_COLOR, write_clamp, DESKTOP3),
    VALUE(NULL, "ffff", GL_PATCH_DEFAULT_OUTER_LEVEL, write_patch_levels, DESKTOP3),
    VALUE(NULL, "ff", GL_PATCH_DEFAULT_INNER_LEVEL, write_patch_levels, DESKTOP3),

    STATE_PIXEL_STORE(GL_PACK_SWAP_BYTES, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_PACK_IMAGE_HEIGHT, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_PACK_SKIP_IMAGES, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_UNPACK_SWAP_BYTES, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_UNPACK_LSB_FIRST, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_UNPACK_IMAGE_HEIGHT, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_UNPACK_SKIP_IMAGES, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_PACK_LSB_FIRST, DESKTOP, 0),
    STATE_PIXEL_STORE(GL_PACK_INVERT_MESA, DESKTOP, 0),
    COMPRESSED_BLOCK(PACK),
    COMPRESSED_BLOCK(UNPACK),
};

const struct state_table state_of_desktop = {rows, COUNT_OF(rows), &state_of_fixed_function};
