/* The state that belongs to each kind of object. Contents and uniforms are in snapshot/. */
#include "gl/state/state.h"

#include "gl/context.h"
#include "gl/state/attachment.h"
#include "gl/state/attribute.h"
#include "gl/uniforms.h"

/* Textures and samplers. Floats hold every enum and level exactly. */

static void read_texture(const struct state_item *item, GLenum query, union state_word *words) {
    GLfloat values[4] = {0};
    gl_GetTexParameterfv(item->owner, query, values);
    state_store_floats(item, values, words);
}

static void read_sampler(const struct state_item *item, GLenum query, union state_word *words) {
    GLfloat values[4] = {0};
    gl_GetSamplerParameterfv(item->owner, query, values);
    state_store_floats(item, values, words);
}

static void read_level(const struct state_item *item, GLenum query, union state_word *words) {
    GLint value = 0;
    gl_GetTexLevelParameteriv(item->owner, 0, query, &value);
    words->i = value;
}

static GLuint count_texture_buffers(GLuint target) {
    return target == GL_TEXTURE_BUFFER;
}

STATE_WRITER(write_texture, gl_TexParameterfv(item->owner, item->row->queries[0],
                                              (GLfloat[]){v[0].f, v[1].f, v[2].f, v[3].f}))
STATE_WRITER(write_sampler, gl_SamplerParameterfv(item->owner, item->row->queries[0],
                                                  (GLfloat[]){v[0].f, v[1].f, v[2].f, v[3].f}))

/* GL reports all of a buffer as a range too, but only the plain call follows a later resize. */
static void write_texture_buffer(const struct state_item *item, const union state_word *v) {
    GLint64 size = 0;
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_BUFFER, v[0].i, GL_COPY_READ_BUFFER});
    gl_GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    gl_object_bind(previous);
    if (v[3].i == 0 || v[3].i == size) {
        GL_BY_FEATURE(TEXTURE_BUFFER, TexBuffer)(item->owner, v[1].i, v[0].i);
    } else {
        GL_BY_FEATURE(TEXTURE_BUFFER, TexBufferRange)(item->owner, v[1].i, v[0].i, v[2].i, v[3].i);
    }
}

#define PARAMETER(owner, query, types, feature)                                                    \
    { NULL, types, {query}, read_##owner, write_##owner, GL_FEATURE_##feature }
#define SAMPLING(owner)                                                                            \
    PARAMETER(owner, GL_TEXTURE_MIN_FILTER, "f", BASELINE),                                        \
        PARAMETER(owner, GL_TEXTURE_MAG_FILTER, "f", BASELINE),                                    \
        PARAMETER(owner, GL_TEXTURE_WRAP_S, "f", BASELINE),                                        \
        PARAMETER(owner, GL_TEXTURE_WRAP_T, "f", BASELINE),                                        \
        PARAMETER(owner, GL_TEXTURE_WRAP_R, "f", TEXTURE_3D),                                      \
        PARAMETER(owner, GL_TEXTURE_MIN_LOD, "f", ES3),                                            \
        PARAMETER(owner, GL_TEXTURE_MAX_LOD, "f", ES3),                                            \
        PARAMETER(owner, GL_TEXTURE_COMPARE_MODE, "f", ES3),                                       \
        PARAMETER(owner, GL_TEXTURE_COMPARE_FUNC, "f", ES3),                                       \
        PARAMETER(owner, GL_TEXTURE_BORDER_COLOR, "ffff", BORDER_COLOR),                           \
        PARAMETER(owner, GL_TEXTURE_MAX_ANISOTROPY, "f", ANISOTROPY),                              \
        PARAMETER(owner, GL_TEXTURE_LOD_BIAS, "f", DESKTOP),                                       \
        PARAMETER(owner, GL_TEXTURE_SRGB_DECODE_EXT, "f", SRGB_DECODE)

static const struct state_row sampler_rows[] = {SAMPLING(sampler)};

static const struct state_row texture_rows[] = {
    SAMPLING(texture),
    PARAMETER(texture, GL_TEXTURE_BASE_LEVEL, "f", ES3),
    PARAMETER(texture, GL_TEXTURE_MAX_LEVEL, "f", ES3),
    PARAMETER(texture, GL_TEXTURE_SWIZZLE_R, "f", ES3),
    PARAMETER(texture, GL_TEXTURE_SWIZZLE_G, "f", ES3),
    PARAMETER(texture, GL_TEXTURE_SWIZZLE_B, "f", ES3),
    PARAMETER(texture, GL_TEXTURE_SWIZZLE_A, "f", ES3),
    PARAMETER(texture, GL_GENERATE_MIPMAP, "f", FIXED_FUNCTION),
    PARAMETER(texture, GL_DEPTH_TEXTURE_MODE, "f", FIXED_FUNCTION),
    PARAMETER(texture, GL_DEPTH_STENCIL_TEXTURE_MODE, "f", ES31),
    {NULL,
     "ieii",
     {GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_TEXTURE_INTERNAL_FORMAT, GL_TEXTURE_BUFFER_OFFSET,
      GL_TEXTURE_BUFFER_SIZE},
     read_level,
     write_texture_buffer,
     GL_FEATURE_TEXTURE_BUFFER,
     .count = count_texture_buffers,
     .names = state_names_a_buffer},
};

/* Vertex arrays */

static void read_attribute(const struct state_item *item, GLenum query, union state_word *words) {
    words->i = attribute_integer(item->index, query);
}

void state_read_pointer(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    struct attribute attribute = attribute_read(item->row->argument + item->index);
    words[0].i = attribute.buffer;
    words[1].i = attribute.size;
    words[2].i = attribute.type;
    words[3].i = attribute.is_normalized;
    words[4].i = attribute.is_integer;
    words[5].i = attribute.stride;
    words[6].i = (intptr_t)attribute.pointer;
}

void state_write_pointer(const struct state_item *item, const union state_word *v) {
    attribute_write(&(struct attribute){item->row->argument + item->index, v[0].i, v[1].i, v[2].i,
                                        v[3].i, v[4].i, v[5].i, gl_offset_pointer(v[6].i)});
}

static void write_enabled(const struct state_item *item, const union state_word *v) {
    (v[0].i ? gl_EnableVertexAttribArray : gl_DisableVertexAttribArray)(item->index);
}

static void write_format(const struct state_item *item, const union state_word *v) {
    if (v[3].i) {
        gl_VertexAttribIFormat(item->index, v[0].i, v[1].i, v[4].i);
    } else {
        gl_VertexAttribFormat(item->index, v[0].i, v[1].i, v[2].i, v[4].i);
    }
}

static void read_integer(const struct state_item *item, GLenum query, union state_word *words) {
    words->i = gl_get_integer(query + item->index);
}

/* Also from ARB_vertex_attrib_binding. Without it, the query fails. */
static GLuint count_separate_formats(GLuint owner) {
    (void)owner;
    bool has_bindings = gl_get_integer(GL_MAX_VERTEX_ATTRIB_BINDINGS) > 0;
    return has_bindings ? (GLuint)gl_get_integer(GL_MAX_VERTEX_ATTRIBS) : 0;
}

STATE_WRITER(write_divisor,
             GL_BY_FEATURE(INSTANCED_ARRAYS, VertexAttribDivisor)(item->index, v[0].i))
STATE_WRITER(write_attribute_binding, gl_VertexAttribBinding(item->index, v[0].i))
STATE_WRITER(write_vertex_buffer, gl_BindVertexBuffer(item->index, v[0].i, v[1].i, v[2].i))
STATE_WRITER(write_binding_divisor, gl_VertexBindingDivisor(item->index, v[0].i))
STATE_WRITER(write_element_buffer, gl_BindBuffer(GL_ELEMENT_ARRAY_BUFFER, v[0].i))

#define VERTEX_BUFFERS                                                                             \
    {                                                                                              \
        NULL, "iii",                                                                               \
            {GL_VERTEX_BINDING_BUFFER, GL_VERTEX_BINDING_OFFSET, GL_VERTEX_BINDING_STRIDE},        \
            state_read_range, write_vertex_buffer, .tags = STATE_BINDING,                          \
                                                   .limit = GL_MAX_VERTEX_ATTRIB_BINDINGS,         \
                                                   .names = state_names_a_buffer                   \
    }

/*
 * The older calls also reset the separate formats and bindings, so they come before those. The
 * buffers are set first as well, which spares the older calls where nothing else differs.
 */
static const struct state_row vertex_array_rows[] = {
    {NULL,
     "i",
     {GL_ELEMENT_ARRAY_BUFFER_BINDING},
     read_integer,
     write_element_buffer,
     .tags = STATE_BINDING,
     .names = state_names_a_buffer},
    VERTEX_BUFFERS,
    {NULL,
     "b",
     {GL_VERTEX_ATTRIB_ARRAY_ENABLED},
     read_attribute,
     write_enabled,
     .tags = STATE_DRAWING,
     .limit = GL_MAX_VERTEX_ATTRIBS},
    {NULL,
     "iiebbii",
     {0},
     state_read_pointer,
     state_write_pointer,
     .tags = STATE_BINDING,
     .limit = GL_MAX_VERTEX_ATTRIBS,
     .names = state_names_a_buffer},
    {NULL,
     "i",
     {GL_VERTEX_ATTRIB_ARRAY_DIVISOR},
     read_attribute,
     write_divisor,
     GL_FEATURE_INSTANCED_ARRAYS,
     STATE_DRAWING,
     .limit = GL_MAX_VERTEX_ATTRIBS},
    {NULL,
     "iebbi",
     {GL_VERTEX_ATTRIB_ARRAY_SIZE, GL_VERTEX_ATTRIB_ARRAY_TYPE, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED,
      GL_VERTEX_ATTRIB_ARRAY_INTEGER, GL_VERTEX_ATTRIB_RELATIVE_OFFSET},
     read_attribute,
     write_format,
     .count = count_separate_formats},
    {NULL,
     "i",
     {GL_VERTEX_ATTRIB_BINDING},
     read_attribute,
     write_attribute_binding,
     .count = count_separate_formats},
    VERTEX_BUFFERS,
    {NULL,
     "i",
     {GL_VERTEX_BINDING_DIVISOR},
     state_read_indexed,
     write_binding_divisor,
     .limit = GL_MAX_VERTEX_ATTRIB_BINDINGS},
};

/* Framebuffers, bound for both drawing and reading */

static GLuint count_unless_window(GLuint owner) {
    (void)owner;
    return gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) != 0;
}

static GLuint count_attachments(GLuint owner) {
    return count_unless_window(owner) * attachment_count();
}

static void read_attachment(const struct state_item *item, GLenum query, union state_word *words) {
    (void)query;
    struct attachment image = attachment_read(GL_FRAMEBUFFER, attachment_point(item->index));
    words[0].i = image.object.name;
    words[1].i = image.object.kind;
    words[2].i = image.object.target;
    words[3].i = image.face;
    words[4].i = image.level;
    words[5].i = image.layer;
    words[6].i = image.is_layered;
    words[7].i = image.views;
    words[8].i = image.samples;
}

static void write_attachment(const struct state_item *item, const union state_word *v) {
    struct attachment image = {
        {v[1].i, v[0].i, v[2].i}, v[3].i, v[4].i, v[5].i, v[6].i, v[7].i, v[8].i};
    GLenum point = attachment_point(item->index);
    /* Mesa would give the depth the layers that the stencil has. That one is written next. */
    if (point == GL_DEPTH_ATTACHMENT && image.object.name &&
        gl_object_id(attachment_read(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT).object) ==
            gl_object_id(image.object)) {
        attachment_write(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, &(struct attachment){0});
    }
    attachment_write(GL_FRAMEBUFFER, point, &image);
}

static struct state_names names_an_attachment(const struct state_item *item) {
    return (struct state_names){(enum gl_object_kind)item->v[1].i, 1};
}

static GLsizei draw_buffer_count(void) {
    GLint max = count_unless_window(0) ? gl_get_integer(GL_MAX_DRAW_BUFFERS) : 1;
    return max < STATE_MAX_WORDS ? max : STATE_MAX_WORDS;
}

static void read_draw_buffers(const struct state_item *item, GLenum query,
                              union state_word *words) {
    (void)item;
    for (GLsizei i = 0; i < draw_buffer_count(); i++) {
        words[i].i = gl_get_integer(query + (GLenum)i);
    }
}

static void write_draw_buffers(const struct state_item *item, const union state_word *v) {
    (void)item;
    GLenum buffers[STATE_MAX_WORDS];
    for (size_t i = 0; i < STATE_MAX_WORDS; i++) {
        buffers[i] = v[i].i;
    }
    if (gl_has(GL_FEATURE_DESKTOP) && !count_unless_window(0)) {
        gl_DrawBuffer(buffers[0]);
    } else {
        GL_BY_FEATURE(DRAW_BUFFERS, DrawBuffers)(draw_buffer_count(), buffers);
    }
}

static void read_default(const struct state_item *item, GLenum query, union state_word *words) {
    (void)item;
    GLint value = 0;
    gl_GetFramebufferParameteriv(GL_FRAMEBUFFER, query, &value);
    words->i = value;
}

static void read_flip(const struct state_item *item, GLenum query, union state_word *words) {
    (void)item;
    (void)query;
    words->i = attachment_is_flipped();
}

STATE_WRITER(write_flip, attachment_set_flipped(v[0].i))
STATE_WRITER(write_read_buffer, gl_ReadBuffer(v[0].i))
STATE_WRITER(write_default, gl_FramebufferParameteri(GL_FRAMEBUFFER, item->row->queries[0], v[0].i))

#define DEFAULT(query, feature)                                                                    \
    {                                                                                              \
        NULL, "i", {query}, read_default, write_default, GL_FEATURE_##feature,                     \
            .count = count_unless_window                                                           \
    }

static const struct state_row framebuffer_rows[] = {
    {NULL,
     "iieeiibii",
     {0},
     read_attachment,
     write_attachment,
     .tags = STATE_BINDING,
     .count = count_attachments,
     .names = names_an_attachment},
    {NULL,
     "eeeeeeeeee",
     {GL_DRAW_BUFFER0},
     read_draw_buffers,
     write_draw_buffers,
     GL_FEATURE_DRAW_BUFFERS},
    {NULL, "e", {GL_READ_BUFFER}, read_integer, write_read_buffer, GL_FEATURE_READ_FRAMEBUFFER},
    {NULL, "b", {0}, read_flip, write_flip, GL_FEATURE_FLIP_Y, .count = count_unless_window},
    DEFAULT(GL_FRAMEBUFFER_DEFAULT_WIDTH, ES31),
    DEFAULT(GL_FRAMEBUFFER_DEFAULT_HEIGHT, ES31),
    DEFAULT(GL_FRAMEBUFFER_DEFAULT_SAMPLES, ES31),
    DEFAULT(GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, ES31),
    DEFAULT(GL_FRAMEBUFFER_DEFAULT_LAYERS, GEOMETRY),
};

/* Transform feedbacks */

static const struct state_row feedback_rows[] = {
    {NULL,
     "iii",
     {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START,
      GL_TRANSFORM_FEEDBACK_BUFFER_SIZE},
     state_read_range,
     state_write_range,
     GL_FEATURE_ES3,
     STATE_BINDING,
     .argument = GL_TRANSFORM_FEEDBACK_BUFFER,
     .limit = GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS,
     .names = state_names_a_buffer},
};

/* Programs and pipelines */

static GLuint count_blocks(GLuint program) {
    return (GLuint)gl_program_integer(program, GL_ACTIVE_UNIFORM_BLOCKS);
}

static void read_block(const struct state_item *item, GLenum query, union state_word *words) {
    GLint value = 0;
    gl_GetActiveUniformBlockiv(item->owner, item->index, query, &value);
    words->i = value;
}

static void read_stage(const struct state_item *item, GLenum query, union state_word *words) {
    GLint value = 0;
    gl_GetProgramPipelineiv(item->owner, query, &value);
    words->i = value;
}

static void read_storage_block(const struct state_item *item, GLenum query,
                               union state_word *words) {
    (void)query;
    words->i = gl_storage_block_binding(item->owner, item->index);
}

STATE_WRITER(write_storage_block, gl_ShaderStorageBlockBinding(item->owner, item->index, v[0].i))
STATE_WRITER(write_block, gl_UniformBlockBinding(item->owner, item->index, v[0].i))
STATE_WRITER(write_stage, gl_UseProgramStages(item->owner, item->row->argument, v[0].i))
STATE_WRITER(write_active_program, gl_ActiveShaderProgram(item->owner, v[0].i))

static const struct state_row program_rows[] = {
    {NULL,
     "i",
     {GL_UNIFORM_BLOCK_BINDING},
     read_block,
     write_block,
     GL_FEATURE_ES3,
     .count = count_blocks},
    {NULL,
     "i",
     {0},
     read_storage_block,
     write_storage_block,
     GL_FEATURE_DESKTOP,
     .count = gl_storage_block_count},
};

#define STAGE(stage, feature)                                                                      \
    { NULL, "i", {stage}, read_stage, write_stage, GL_FEATURE_##feature, .argument = stage##_BIT }

static const struct state_row pipeline_rows[] = {
    STAGE(GL_VERTEX_SHADER, ES31),
    STAGE(GL_FRAGMENT_SHADER, ES31),
    STAGE(GL_COMPUTE_SHADER, ES31),
    STAGE(GL_GEOMETRY_SHADER, GEOMETRY),
    STAGE(GL_TESS_CONTROL_SHADER, TESSELLATION),
    STAGE(GL_TESS_EVALUATION_SHADER, TESSELLATION),
    {NULL, "i", {GL_ACTIVE_PROGRAM}, read_stage, write_active_program, GL_FEATURE_ES31},
};

const struct state_table state_of_objects[GL_OBJECT_KIND_COUNT] = {
    [GL_OBJECT_TEXTURE] = {texture_rows, COUNT_OF(texture_rows)},
    [GL_OBJECT_SAMPLER] = {sampler_rows, COUNT_OF(sampler_rows)},
    [GL_OBJECT_VERTEX_ARRAY] = {vertex_array_rows, COUNT_OF(vertex_array_rows),
                                &state_of_fixed_arrays},
    [GL_OBJECT_FRAMEBUFFER] = {framebuffer_rows, COUNT_OF(framebuffer_rows)},
    [GL_OBJECT_FEEDBACK] = {feedback_rows, COUNT_OF(feedback_rows)},
    [GL_OBJECT_PROGRAM] = {program_rows, COUNT_OF(program_rows)},
    [GL_OBJECT_PIPELINE] = {pipeline_rows, COUNT_OF(pipeline_rows)},
};
