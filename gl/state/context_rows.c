/* The state that belongs to a context. Rows are restored in this order. */
#include "gl/state/state.h"

#include "gl/context.h"

static void read_blend_switch(const struct state_item *item, GLenum query,
                              union state_word *words) {
    words->i = GL_BY_FEATURE(INDEXED_BLEND, IsEnabledi)(query, item->index);
}

static void read_current_attribute(const struct state_item *item, GLenum query,
                                   union state_word *words) {
    GLfloat values[4] = {0};
    gl_GetVertexAttribfv(item->index, query, values);
    state_store_floats(item, values, words);
}

/* A texture unit has a word for each texture target. They come first in gl_binding_points. */
static void read_unit(const struct state_item *item, GLenum query, union state_word *words) {
    GLint active = gl_get_integer(GL_ACTIVE_TEXTURE);
    gl_ActiveTexture(GL_TEXTURE0 + item->index);
    if (query == GL_SAMPLER_BINDING) {
        words->i = gl_get_integer(query);
    } else {
        for (size_t i = 0; gl_binding_points[i].kind == GL_OBJECT_TEXTURE; i++) {
            words[i].i = gl_bound_name(GL_OBJECT_TEXTURE, gl_binding_points[i].target);
        }
    }
    gl_ActiveTexture((GLenum)active);
}

static void write_unit(const struct state_item *item, const union state_word *v) {
    GLint active = gl_get_integer(GL_ACTIVE_TEXTURE);
    gl_ActiveTexture(GL_TEXTURE0 + item->index);
    for (size_t i = 0; gl_binding_points[i].kind == GL_OBJECT_TEXTURE; i++) {
        gl_object_bind((struct gl_object){GL_OBJECT_TEXTURE, v[i].i, gl_binding_points[i].target});
    }
    gl_ActiveTexture((GLenum)active);
}

static struct state_names names_in_unit(const struct state_item *item) {
    bool holds_sampler = item->row->queries[0] == GL_SAMPLER_BINDING;
    return (struct state_names){holds_sampler ? GL_OBJECT_SAMPLER : GL_OBJECT_TEXTURE,
                                STATE_MAX_WORDS};
}

static struct state_names names_an_image(const struct state_item *item) {
    (void)item;
    return (struct state_names){GL_OBJECT_TEXTURE, 1};
}

/* Backwards, so that a transform feedback is bound before its buffer is looked at. */
static const struct gl_binding_point *binding_point(const struct state_item *item) {
    return &gl_binding_points[gl_binding_point_count - 1 - item->index];
}

static GLuint count_bindings(GLuint owner) {
    (void)owner;
    GLuint count = 0;
    for (size_t i = 0; i < gl_binding_point_count; i++) {
        count += gl_binding_points[i].kind != GL_OBJECT_TEXTURE;
    }
    return count;
}

/* The element buffer is left to the vertex array's rows. */
static void read_binding(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    const struct gl_binding_point *point = binding_point(item);
    if (point->target != GL_ELEMENT_ARRAY_BUFFER) {
        words->i = gl_bound_name(point->kind, point->target);
    }
}

static void write_binding(const struct state_item *item, const union state_word *v) {
    const struct gl_binding_point *point = binding_point(item);
    gl_object_bind((struct gl_object){point->kind, v[0].i, point->target});
}

static struct state_names names_a_binding(const struct state_item *item) {
    return (struct state_names){binding_point(item)->kind, 1};
}

static void write_blend_switch(const struct state_item *item, const union state_word *v) {
    gl_Enablei_type *set =
        v[0].i ? GL_BY_FEATURE(INDEXED_BLEND, Enablei) : GL_BY_FEATURE(INDEXED_BLEND, Disablei);
    set(GL_BLEND, item->index);
}

STATE_WRITER(write_active_texture, gl_ActiveTexture(v[0].i))
STATE_WRITER(write_sampler, gl_BindSampler(item->index, v[0].i))
STATE_WRITER(write_image,
             gl_BindImageTexture(item->index, v[0].i, v[1].i, v[2].i, v[3].i, v[4].i, v[5].i))
STATE_WRITER(write_attribute, gl_VertexAttrib4f(item->index, v[0].f, v[1].f, v[2].f, v[3].f))
STATE_WRITER(write_viewport, gl_Viewport(v[0].i, v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_scissor, gl_Scissor(v[0].i, v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_depth_range, gl_has(GL_FEATURE_DESKTOP) ? gl_DepthRange(v[0].f, v[1].f)
                                                           : gl_DepthRangef(v[0].f, v[1].f))
STATE_WRITER(write_clip_control, GL_BY_FEATURE(CLIP_CONTROL, ClipControl)(v[0].i, v[1].i))
STATE_WRITER(write_cull_face, gl_CullFace(v[0].i))
STATE_WRITER(write_front_face, gl_FrontFace(v[0].i))
STATE_WRITER(write_line_width, gl_LineWidth(v[0].f))
STATE_WRITER(write_polygon_offset, gl_PolygonOffset(v[0].f, v[1].f))
STATE_WRITER(write_offset_clamp,
             GL_BY_FEATURE(OFFSET_CLAMP, PolygonOffsetClamp)(v[0].f, v[1].f, v[2].f))
STATE_WRITER(write_coverage, gl_SampleCoverage(v[0].f, v[1].f != 0))
STATE_WRITER(write_sample_mask, gl_SampleMaski(item->index, v[0].i))
STATE_WRITER(write_sample_shading, GL_BY_FEATURE(SAMPLE_SHADING, MinSampleShading)(v[0].f))
STATE_WRITER(write_patch, GL_BY_FEATURE(TESSELLATION, PatchParameteri)(GL_PATCH_VERTICES, v[0].i))
STATE_WRITER(write_bounding_box, gl_PrimitiveBoundingBox(v[0].f, v[1].f, v[2].f, v[3].f, v[4].f,
                                                         v[5].f, v[6].f, v[7].f))
STATE_WRITER(write_depth_function, gl_DepthFunc(v[0].i))
STATE_WRITER(write_depth_mask, gl_DepthMask(v[0].i))
STATE_WRITER(write_stencil_function,
             gl_StencilFuncSeparate(item->row->argument, v[0].i, v[1].i, v[2].i))
STATE_WRITER(write_stencil_operations,
             gl_StencilOpSeparate(item->row->argument, v[0].i, v[1].i, v[2].i))
STATE_WRITER(write_stencil_mask, gl_StencilMaskSeparate(item->row->argument, v[0].i))
STATE_WRITER(write_blend_color, gl_BlendColor(v[0].f, v[1].f, v[2].f, v[3].f))
STATE_WRITER(write_blend_factors, gl_BlendFuncSeparate(v[0].i, v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_color_mask, gl_ColorMask(v[0].i, v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_blend_factors_of,
             GL_BY_FEATURE(INDEXED_BLEND, BlendFuncSeparatei)(item->index, v[0].i, v[1].i, v[2].i,
                                                              v[3].i))
STATE_WRITER(write_blend_equations_of,
             GL_BY_FEATURE(INDEXED_BLEND, BlendEquationSeparatei)(item->index, v[0].i, v[1].i))
STATE_WRITER(write_color_mask_of,
             GL_BY_FEATURE(INDEXED_BLEND, ColorMaski)(item->index, v[0].i, v[1].i, v[2].i, v[3].i))
STATE_WRITER(write_clear_color, gl_ClearColor(v[0].f, v[1].f, v[2].f, v[3].f))
STATE_WRITER(write_clear_depth,
             gl_has(GL_FEATURE_DESKTOP) ? gl_ClearDepth(v[0].f) : gl_ClearDepthf(v[0].f))
STATE_WRITER(write_clear_stencil, gl_ClearStencil(v[0].i))

/* The advanced equations, such as GL_MULTIPLY, cannot be set separately. */
static void write_blend_equations(const struct state_item *item, const union state_word *v) {
    (void)item;
    if (v[0].i == v[1].i) {
        gl_BlendEquation(v[0].i);
    } else {
        gl_BlendEquationSeparate(v[0].i, v[1].i);
    }
}

#define BUFFER_RANGES(target, feature)                                                             \
    {                                                                                              \
        NULL, "iii", {GL_##target##_BINDING, GL_##target##_START, GL_##target##_SIZE},             \
            state_read_range, state_write_range, GL_FEATURE_##feature, STATE_BINDING,              \
            .argument = GL_##target, .limit = GL_MAX_##target##_BINDINGS,                          \
            .names = state_names_a_buffer                                                          \
    }
#define BLEND_FACTORS                                                                              \
    { GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA }
#define BLEND_EQUATIONS                                                                            \
    { GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA }

enum {
    RASTER = STATE_DRAWING | STATE_BUCKET,
    MASKING = STATE_DRAWING | STATE_TRANSFER,
};

static const struct state_row rows[] = {
    /* Binding a range also changes the general binding, so ranges come first. */
    BUFFER_RANGES(UNIFORM_BUFFER, ES3),
    BUFFER_RANGES(SHADER_STORAGE_BUFFER, ES31),
    BUFFER_RANGES(ATOMIC_COUNTER_BUFFER, ES31),
    {NULL,
     "i",
     {0},
     read_binding,
     write_binding,
     .tags = STATE_BINDING,
     .count = count_bindings,
     .names = names_a_binding},
    {NULL,
     "iiiiiiiiiiii",
     {GL_TEXTURE_BINDING_2D},
     read_unit,
     write_unit,
     .tags = STATE_BINDING,
     .limit = GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
     .names = names_in_unit},
    {NULL,
     "i",
     {GL_SAMPLER_BINDING},
     read_unit,
     write_sampler,
     GL_FEATURE_ES3,
     STATE_BINDING,
     .limit = GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
     .names = names_in_unit},
    {NULL,
     "iibiee",
     {GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
      GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT},
     state_read_indexed,
     write_image,
     GL_FEATURE_ES31,
     STATE_BINDING,
     .limit = GL_MAX_IMAGE_UNITS,
     .names = names_an_image},
    {NULL, "e", {GL_ACTIVE_TEXTURE}, state_read_value, write_active_texture},
    {NULL,
     "ffff",
     {GL_CURRENT_VERTEX_ATTRIB},
     read_current_attribute,
     write_attribute,
     .limit = GL_MAX_VERTEX_ATTRIBS},

    {"viewport", "iiii", {GL_VIEWPORT}, state_read_value, write_viewport, .tags = STATE_PLACING},
    {"depth_range", "ff", {GL_DEPTH_RANGE}, state_read_value, write_depth_range},
    {NULL,
     "ee",
     {GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE},
     state_read_value,
     write_clip_control,
     GL_FEATURE_CLIP_CONTROL,
     STATE_PLACING},
    {NULL,
     "b",
     {GL_CLIP_DISTANCE0},
     state_read_switch,
     state_write_switch,
     GL_FEATURE_CLIP_DISTANCE,
     STATE_DRAWING,
     .limit = GL_MAX_CLIP_DISTANCES},
    STATE_SWITCH("depth_clamp", GL_DEPTH_CLAMP, DEPTH_CLAMP, 0, false),
    STATE_SWITCH("primitive_restart", GL_PRIMITIVE_RESTART_FIXED_INDEX, ES3, 0, false),
    {"patch_vertices",
     "i",
     {GL_PATCH_VERTICES},
     state_read_value,
     write_patch,
     GL_FEATURE_TESSELLATION},
    {NULL,
     "ffffffff",
     {GL_PRIMITIVE_BOUNDING_BOX},
     state_read_value,
     write_bounding_box,
     GL_FEATURE_BOUNDING_BOX},

    STATE_SWITCH("rasterizer_discard", GL_RASTERIZER_DISCARD, ES3, MASKING | STATE_BUCKET, false),
    STATE_SWITCH("cull", GL_CULL_FACE, BASELINE, RASTER, false),
    {"cull_face", "e", {GL_CULL_FACE_MODE}, state_read_value, write_cull_face},
    {"front_face", "e", {GL_FRONT_FACE}, state_read_value, write_front_face},
    {"line_width", "f", {GL_LINE_WIDTH}, state_read_value, write_line_width},
    STATE_SWITCH("polygon_offset_fill", GL_POLYGON_OFFSET_FILL, BASELINE, STATE_DEPTH_TEST, false),
    {"polygon_offset",
     "ff",
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS},
     state_read_value,
     write_polygon_offset,
     .tags = STATE_DEPTH_TEST},
    /* The row before has reset the clamp. */
    {NULL,
     "fff",
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP},
     state_read_value,
     write_offset_clamp,
     GL_FEATURE_OFFSET_CLAMP,
     STATE_DEPTH_TEST},
    STATE_SWITCH("scissor_test", GL_SCISSOR_TEST, BASELINE, MASKING | STATE_LIMITS, false),
    {"scissor", "iiii", {GL_SCISSOR_BOX}, state_read_value, write_scissor, .tags = STATE_LIMITS},

    STATE_SWITCH("alpha_to_coverage", GL_SAMPLE_ALPHA_TO_COVERAGE, BASELINE, RASTER, false),
    STATE_SWITCH("sample_coverage", GL_SAMPLE_COVERAGE, BASELINE, STATE_DRAWING, false),
    {NULL,
     "ff",
     {GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT},
     state_read_value,
     write_coverage},
    STATE_SWITCH("sample_mask", GL_SAMPLE_MASK, MULTISAMPLE, STATE_DRAWING, false),
    {NULL,
     "i",
     {GL_SAMPLE_MASK_VALUE},
     state_read_indexed,
     write_sample_mask,
     GL_FEATURE_MULTISAMPLE,
     .limit = GL_MAX_SAMPLE_MASK_WORDS},
    STATE_SWITCH("sample_shading", GL_SAMPLE_SHADING, SAMPLE_SHADING, STATE_BUCKET, false),
    {NULL,
     "f",
     {GL_MIN_SAMPLE_SHADING_VALUE},
     state_read_value,
     write_sample_shading,
     GL_FEATURE_SAMPLE_SHADING},

    STATE_SWITCH("depth_test", GL_DEPTH_TEST, BASELINE, RASTER, false),
    {"depth_function",
     "e",
     {GL_DEPTH_FUNC},
     state_read_value,
     write_depth_function,
     .tags = STATE_BUCKET | STATE_DEPTH_TEST},
    {"depth_write",
     "b",
     {GL_DEPTH_WRITEMASK},
     state_read_value,
     write_depth_mask,
     .tags = STATE_BUCKET | STATE_LIMITS},
    STATE_SWITCH("stencil_test", GL_STENCIL_TEST, BASELINE, RASTER, false),
    {"stencil_front_function",
     "eii",
     {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK},
     state_read_value,
     write_stencil_function,
     .argument = GL_FRONT},
    {"stencil_back_function",
     "eii",
     {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK},
     state_read_value,
     write_stencil_function,
     .argument = GL_BACK},
    {"stencil_front_operations",
     "kkk",
     {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS},
     state_read_value,
     write_stencil_operations,
     .argument = GL_FRONT},
    {"stencil_back_operations",
     "kkk",
     {GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS},
     state_read_value,
     write_stencil_operations,
     .argument = GL_BACK},
    {"stencil_front_write_mask",
     "i",
     {GL_STENCIL_WRITEMASK},
     state_read_value,
     write_stencil_mask,
     .tags = STATE_LIMITS,
     .argument = GL_FRONT},
    {"stencil_back_write_mask",
     "i",
     {GL_STENCIL_BACK_WRITEMASK},
     state_read_value,
     write_stencil_mask,
     .tags = STATE_LIMITS,
     .argument = GL_BACK},

    /* These set every draw buffer at once; the indexed rows then correct those that differ. */
    STATE_SWITCH("blend", GL_BLEND, BASELINE, RASTER, false),
    {"blend_factors", "kkkk", BLEND_FACTORS, state_read_value, write_blend_factors,
     .tags = STATE_BUCKET},
    {"blend_equations", "ee", BLEND_EQUATIONS, state_read_value, write_blend_equations,
     .tags = STATE_BUCKET},
    {"blend_color", "ffff", {GL_BLEND_COLOR}, state_read_value, write_blend_color},
    {"color_write",
     "bbbb",
     {GL_COLOR_WRITEMASK},
     state_read_value,
     write_color_mask,
     .tags = RASTER | STATE_LIMITS,
     .neutral = true},
    {"blend",
     "b",
     {GL_BLEND},
     read_blend_switch,
     write_blend_switch,
     GL_FEATURE_INDEXED_BLEND,
     .limit = GL_MAX_DRAW_BUFFERS},
    {"blend_factors", "kkkk", BLEND_FACTORS, state_read_indexed, write_blend_factors_of,
     GL_FEATURE_INDEXED_BLEND, .limit = GL_MAX_DRAW_BUFFERS},
    {"blend_equations", "ee", BLEND_EQUATIONS, state_read_indexed, write_blend_equations_of,
     GL_FEATURE_INDEXED_BLEND, .limit = GL_MAX_DRAW_BUFFERS},
    {"color_write",
     "bbbb",
     {GL_COLOR_WRITEMASK},
     state_read_indexed,
     write_color_mask_of,
     GL_FEATURE_INDEXED_BLEND,
     STATE_LIMITS,
     .limit = GL_MAX_DRAW_BUFFERS},
    STATE_SWITCH("dither", GL_DITHER, BASELINE, STATE_DRAWING, false),
    STATE_SWITCH("srgb_write", GL_FRAMEBUFFER_SRGB, SRGB_CONTROL, STATE_DRAWING, true),
    STATE_SWITCH(NULL, GL_FRAMEBUFFER_FETCH_NONCOHERENT_QCOM, FETCH_CONTROL, 0, false),

    {NULL, "ffff", {GL_COLOR_CLEAR_VALUE}, state_read_value, write_clear_color},
    {NULL, "f", {GL_DEPTH_CLEAR_VALUE}, state_read_value, write_clear_depth},
    {NULL, "i", {GL_STENCIL_CLEAR_VALUE}, state_read_value, write_clear_stencil},
    {NULL, "e", {GL_GENERATE_MIPMAP_HINT}, state_read_value, state_write_hint},
    {NULL,
     "e",
     {GL_FRAGMENT_SHADER_DERIVATIVE_HINT},
     state_read_value,
     state_write_hint,
     GL_FEATURE_ES3},

    STATE_PIXEL_STORE(GL_PACK_ALIGNMENT, BASELINE, 4),
    STATE_PIXEL_STORE(GL_PACK_ROW_LENGTH, PIXEL_BUFFER, 0),
    STATE_PIXEL_STORE(GL_PACK_SKIP_ROWS, PIXEL_BUFFER, 0),
    STATE_PIXEL_STORE(GL_PACK_SKIP_PIXELS, PIXEL_BUFFER, 0),
    STATE_PIXEL_STORE(GL_PACK_REVERSE_ROW_ORDER_ANGLE, REVERSE_ROWS, 0),
    STATE_PIXEL_STORE(GL_UNPACK_ALIGNMENT, BASELINE, 4),
    STATE_PIXEL_STORE(GL_UNPACK_ROW_LENGTH, UNPACK_ROWS, 0),
    STATE_PIXEL_STORE(GL_UNPACK_SKIP_ROWS, UNPACK_ROWS, 0),
    STATE_PIXEL_STORE(GL_UNPACK_SKIP_PIXELS, UNPACK_ROWS, 0),
    STATE_PIXEL_STORE(GL_UNPACK_IMAGE_HEIGHT, ES3, 0),
    STATE_PIXEL_STORE(GL_UNPACK_SKIP_IMAGES, ES3, 0),
};

const struct state_table state_of_context = {rows, COUNT_OF(rows), &state_of_desktop};
