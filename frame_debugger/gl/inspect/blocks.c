#include "frame_debugger/gl/inspect/blocks.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ELEMENTS = 256,
    MAX_MEMBERS = 4096,
    MAX_BYTES = 1 << 20,
};

enum property {
    BLOCK,
    TYPE,
    ELEMENTS,
    OFFSET,
    ARRAY_STRIDE,
    MATRIX_STRIDE,
    IS_ROW_MAJOR,
    PROPERTY_COUNT
};

struct member {
    char name[128];
    GLint properties[PROPERTY_COUNT];
};

static struct member read_member(GLuint program, bool is_storage, GLuint index) {
    static const GLenum queries[PROPERTY_COUNT][2] = {
        {GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},   {GL_UNIFORM_TYPE, GL_TYPE},
        {GL_UNIFORM_SIZE, GL_ARRAY_SIZE},           {GL_UNIFORM_OFFSET, GL_OFFSET},
        {GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE}, {GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
        {GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
    };
    struct member member = {""};
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        if (is_storage) {
            gl_GetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, 1, &queries[i][1], 1, NULL,
                                    &member.properties[i]);
        } else {
            gl_GetActiveUniformsiv(program, 1, &index, queries[i][0], &member.properties[i]);
        }
    }
    if (is_storage) {
        gl_GetProgramResourceName(program, GL_BUFFER_VARIABLE, index, sizeof member.name, NULL,
                                  member.name);
    } else {
        gl_GetActiveUniform(program, index, sizeof member.name, NULL, &(GLint){0}, &(GLenum){0},
                            member.name);
    }
    if (!member.name[0]) {
        text_format(member.name, sizeof member.name, "offset %d%s", member.properties[OFFSET],
                    member.properties[ARRAY_STRIDE] > 0 ? "[0]" : "");
    }
    return member;
}

/* False if it lies past the bytes that there are. */
static bool read_value(struct gl_uniform *uniform, const GLint *layout, const char *bytes,
                       size_t size) {
    const struct gl_uniform_type *type = uniform->type;
    size_t scalar = gl_type_bytes(type->scalar);
    size_t rows = type->components / MAX_OF(type->columns, 1);
    for (size_t i = 0; i < type->components; i++) {
        bool is_turned = type->columns && layout[IS_ROW_MAJOR];
        size_t major = is_turned ? i % rows : i / rows;
        size_t minor = is_turned ? i / rows : i % rows;
        size_t at =
            (size_t)uniform->location + major * (size_t)layout[MATRIX_STRIDE] + minor * scalar;
        if (at + scalar > size) {
            return false;
        }
        memcpy((char *)&uniform->value + i * scalar, bytes + at, scalar);
    }
    return true;
}

/* An element's offset stands in for its location. An array of no size runs to the buffer's end. */
static void add_elements(struct block *block, struct member *member, const char *bytes,
                         size_t size) {
    const GLint *layout = member->properties;
    size_t length = strlen(member->name);
    bool is_array =
        length > strlen("[0]") && strcmp(member->name + length - strlen("[0]"), "[0]") == 0;
    GLint count = layout[ELEMENTS] ? MIN_OF(layout[ELEMENTS], MAX_ELEMENTS) : MAX_ELEMENTS;
    for (GLint i = 0; i < count && block->members.count < MAX_MEMBERS; i++) {
        struct gl_uniform uniform = {"", gl_uniform_type_find((GLenum)layout[TYPE]),
                                     layout[OFFSET] + i * layout[ARRAY_STRIDE]};
        text_format(uniform.name, sizeof uniform.name, "%.*s",
                    (int)(length - is_array * strlen("[0]")), member->name);
        if (is_array) {
            text_format_more(uniform.name, sizeof uniform.name, "[%d]", i);
        }
        struct gl_uniform *slot = uniform.type && read_value(&uniform, layout, bytes, size)
                                      ? ARRAY_PUSH(&block->members)
                                      : NULL;
        if (!slot) {
            return;
        }
        *slot = uniform;
    }
}

static int compare_offsets(const void *first, const void *second) {
    return ((const struct gl_uniform *)first)->location -
           ((const struct gl_uniform *)second)->location;
}

static void read_members(struct block *block, GLuint program, GLuint index) {
    size_t size = (size_t)CLAMP(block->bound_bytes, 0, MAX_BYTES);
    char *bytes = malloc(size + 1);
    GLint count = gl_program_integer(program, GL_ACTIVE_UNIFORMS);
    if (block->is_storage) {
        gl_GetProgramInterfaceiv(program, GL_BUFFER_VARIABLE, GL_ACTIVE_RESOURCES, &count);
    }
    bool is_read = bytes && buffer_read(block->buffer, (size_t)block->offset, size, bytes);
    for (GLint i = 0; is_read && i < count; i++) {
        struct member member = read_member(program, block->is_storage, (GLuint)i);
        if (member.properties[BLOCK] == (GLint)index) {
            add_elements(block, &member, bytes, size);
        }
    }
    if (block->members.count > 1) {
        qsort(block->members.items, block->members.count, sizeof(struct gl_uniform),
              compare_offsets);
    }
    free(bytes);
}

static void locate(struct block *block) {
    static const GLenum queries[2][3] = {
        {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
        {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
         GL_SHADER_STORAGE_BUFFER_SIZE},
    };
    GLint64 range[3] = {0};
    for (size_t i = 0; i < COUNT_OF(range); i++) {
        gl_GetInteger64i_v(queries[block->is_storage][i], block->binding, &range[i]);
    }
    block->buffer = (GLuint)range[0];
    block->offset = range[1];
    int64_t rest = block->buffer ? (int64_t)buffer_status(block->buffer).size - block->offset : 0;
    block->bound_bytes = range[2] > 0 ? MIN_OF(range[2], rest) : rest;
}

static void read_block(struct block *block, GLuint program, GLuint index) {
    GLint binding = 0;
    GLint needed = 0;
    if (block->is_storage) {
        binding = (GLint)gl_storage_block_binding(program, index);
        gl_GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, index, sizeof block->name, NULL,
                                  block->name);
        gl_GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, index, 1,
                                &(GLenum){GL_BUFFER_DATA_SIZE}, 1, NULL, &needed);
    } else {
        gl_GetActiveUniformBlockName(program, index, sizeof block->name, NULL, block->name);
        gl_GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_BINDING, &binding);
        gl_GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_DATA_SIZE, &needed);
    }
    if (!block->name[0]) {
        text_format(block->name, sizeof block->name, "binding %d", binding);
    }
    block->binding = (GLuint)binding;
    block->needed_bytes = needed;
    locate(block);
}

void blocks_read(block_list *blocks, GLuint program, bool reads_values) {
    assert(gl_guard_is_active());
    if (!program || !gl_has(GL_FEATURE_ES3)) {
        return;
    }
    GLuint counts[2] = {(GLuint)gl_program_integer(program, GL_ACTIVE_UNIFORM_BLOCKS),
                        gl_storage_block_count(program)};
    for (size_t kind = 0; kind < COUNT_OF(counts); kind++) {
        struct block *block;
        for (GLuint index = 0; index < counts[kind] && (block = ARRAY_PUSH(blocks)); index++) {
            block->is_storage = kind;
            read_block(block, program, index);
            if (reads_values && block->buffer) {
                read_members(block, program, index);
            }
        }
    }
}

void blocks_finish(block_list *blocks) {
    ARRAY_FOR_EACH (block, blocks) {
        ARRAY_FINISH(&block->members);
    }
    ARRAY_FINISH(blocks);
}
