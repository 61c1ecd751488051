#include "gl/object.h"

#include "base/array.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/track.h"

#include <assert.h>

#define TEXTURE_POINT(name, feature)                                                               \
    { GL_OBJECT_TEXTURE, GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name, GL_FEATURE_##feature }
#define BUFFER_POINT(name, feature)                                                                \
    { GL_OBJECT_BUFFER, GL_##name##_BUFFER, GL_##name##_BUFFER_BINDING, GL_FEATURE_##feature }

const struct gl_binding_point gl_binding_points[] = {
    TEXTURE_POINT(2D, BASELINE),
    TEXTURE_POINT(CUBE_MAP, BASELINE),
    TEXTURE_POINT(3D, TEXTURE_3D),
    TEXTURE_POINT(2D_ARRAY, ES3),
    TEXTURE_POINT(2D_MULTISAMPLE, MULTISAMPLE),
    TEXTURE_POINT(2D_MULTISAMPLE_ARRAY, MULTISAMPLE_ARRAY),
    TEXTURE_POINT(CUBE_MAP_ARRAY, CUBE_ARRAY),
    TEXTURE_POINT(BUFFER, TEXTURE_BUFFER),
    TEXTURE_POINT(EXTERNAL_OES, EXTERNAL_TEXTURE),
    TEXTURE_POINT(RECTANGLE, RECTANGLE),
    TEXTURE_POINT(1D, DESKTOP),
    TEXTURE_POINT(1D_ARRAY, DESKTOP3),
    BUFFER_POINT(ARRAY, BASELINE),
    BUFFER_POINT(ELEMENT_ARRAY, BASELINE),
    BUFFER_POINT(COPY_READ, ES3),
    BUFFER_POINT(COPY_WRITE, ES3),
    BUFFER_POINT(PIXEL_PACK, PIXEL_BUFFER),
    BUFFER_POINT(PIXEL_UNPACK, PIXEL_BUFFER),
    BUFFER_POINT(TRANSFORM_FEEDBACK, ES3),
    BUFFER_POINT(UNIFORM, ES3),
    BUFFER_POINT(ATOMIC_COUNTER, ES31),
    BUFFER_POINT(DISPATCH_INDIRECT, ES31),
    BUFFER_POINT(DRAW_INDIRECT, ES31),
    BUFFER_POINT(SHADER_STORAGE, ES31),
    BUFFER_POINT(QUERY, QUERY_BUFFER),
    BUFFER_POINT(PARAMETER, INDIRECT_COUNT),
    BUFFER_POINT(TEXTURE, TEXTURE_BUFFER),
    {GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING},
    {GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING},
    {GL_OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING,
     GL_FEATURE_READ_FRAMEBUFFER},
    {GL_OBJECT_VERTEX_ARRAY, GL_NONE, GL_VERTEX_ARRAY_BINDING, GL_FEATURE_VERTEX_ARRAY},
    {GL_OBJECT_FEEDBACK, GL_NONE, GL_TRANSFORM_FEEDBACK_BINDING, GL_FEATURE_ES3},
    {GL_OBJECT_PROGRAM, GL_NONE, GL_CURRENT_PROGRAM},
    {GL_OBJECT_PIPELINE, GL_NONE, GL_PROGRAM_PIPELINE_BINDING, GL_FEATURE_ES31},
};
const size_t gl_binding_point_count = COUNT_OF(gl_binding_points);

static const struct {
    const char *noun;
    GLenum label_identifier;
    enum gl_id delete;
    enum gl_id exists;
    GLenum ext_label_identifier; /* where that of EXT_debug_label differs */
} kinds[GL_OBJECT_KIND_COUNT] = {
    [GL_OBJECT_BUFFER] = {"buffer", GL_BUFFER, GL_ID_DeleteBuffers, GL_ID_IsBuffer,
                          GL_BUFFER_OBJECT_EXT},
    [GL_OBJECT_TEXTURE] = {"texture", GL_TEXTURE, GL_ID_DeleteTextures, GL_ID_IsTexture},
    [GL_OBJECT_RENDERBUFFER] = {"renderbuffer", GL_RENDERBUFFER, GL_ID_DeleteRenderbuffers,
                                GL_ID_IsRenderbuffer},
    [GL_OBJECT_FRAMEBUFFER] = {"framebuffer", GL_FRAMEBUFFER, GL_ID_DeleteFramebuffers,
                               GL_ID_IsFramebuffer},
    [GL_OBJECT_VERTEX_ARRAY] = {"vertex array", GL_VERTEX_ARRAY, GL_ID_DeleteVertexArrays,
                                GL_ID_IsVertexArray},
    [GL_OBJECT_FEEDBACK] = {"transform feedback", GL_TRANSFORM_FEEDBACK,
                            GL_ID_DeleteTransformFeedbacks, GL_ID_IsTransformFeedback},
    [GL_OBJECT_SAMPLER] = {"sampler", GL_SAMPLER, GL_ID_DeleteSamplers, GL_ID_IsSampler},
    [GL_OBJECT_PROGRAM] = {"program", GL_PROGRAM, GL_ID_DeleteProgram, GL_ID_IsProgram,
                           GL_PROGRAM_OBJECT_EXT},
    [GL_OBJECT_PIPELINE] = {"pipeline", GL_PROGRAM_PIPELINE, GL_ID_DeleteProgramPipelines,
                            GL_ID_IsProgramPipeline},
    [GL_OBJECT_QUERY] = {"query object", GL_QUERY, GL_ID_DeleteQueries, GL_ID_IsQuery},
    [GL_OBJECT_SHADER] = {"shader", GL_SHADER, .ext_label_identifier = GL_SHADER_OBJECT_EXT},
    [GL_OBJECT_SYNC] = {"fence"},
};

uint64_t gl_object_id(struct gl_object object) {
    /* Each texture target has a default texture of its own, and all are named 0. */
    uint64_t target = object.kind == GL_OBJECT_TEXTURE && object.name == 0 ? object.target : 0;
    return (uint64_t)object.kind << 56 | target << 32 | object.name;
}

const char *gl_object_noun(enum gl_object_kind kind) {
    return kinds[kind].noun;
}

bool gl_object_kind_of_label(GLenum identifier, enum gl_object_kind *kind) {
    for (*kind = 0; identifier && *kind < GL_OBJECT_KIND_COUNT; ++*kind) {
        if (kinds[*kind].label_identifier == identifier ||
            kinds[*kind].ext_label_identifier == identifier) {
            return true;
        }
    }
    return false;
}

GLenum gl_texture_target(GLenum image_target) {
    bool is_face = image_target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X &&
                   image_target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return is_face ? GL_TEXTURE_CUBE_MAP : image_target;
}

bool gl_object_bound(enum gl_object_kind kind, GLenum target, struct gl_object *object) {
    target = target == GL_FRAMEBUFFER ? GL_DRAW_FRAMEBUFFER : gl_texture_target(target);
    *object = (struct gl_object){kind, 0, target};
    for (size_t i = 0; i < gl_binding_point_count; i++) {
        const struct gl_binding_point *point = &gl_binding_points[i];
        if (point->kind == kind && point->target == target && gl_has(point->feature)) {
            object->name = (GLuint)gl_get_integer(point->query);
            return true;
        }
    }
    /* Without vertex array objects, the context's own arrays act as number 0. */
    return kind == GL_OBJECT_VERTEX_ARRAY;
}

GLuint gl_bound_name(enum gl_object_kind kind, GLenum target) {
    struct gl_object object;
    gl_object_bound(kind, target, &object);
    return object.name;
}

struct gl_object gl_object_bind(struct gl_object object) {
    struct gl_object previous;
    if (!gl_object_bound(object.kind, object.target, &previous) || previous.name == object.name) {
        return previous;
    }
    switch (object.kind) {
    case GL_OBJECT_BUFFER:
        gl_BindBuffer(previous.target, object.name);
        break;
    case GL_OBJECT_TEXTURE:
        gl_BindTexture(previous.target, object.name);
        break;
    case GL_OBJECT_RENDERBUFFER:
        gl_BindRenderbuffer(GL_RENDERBUFFER, object.name);
        break;
    case GL_OBJECT_FRAMEBUFFER:
        gl_BindFramebuffer(gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? previous.target : GL_FRAMEBUFFER,
                           object.name);
        break;
    case GL_OBJECT_VERTEX_ARRAY:
        GL_BY_FEATURE(VERTEX_ARRAY, BindVertexArray)(object.name);
        break;
    case GL_OBJECT_FEEDBACK:
        gl_BindTransformFeedback(GL_TRANSFORM_FEEDBACK, object.name);
        break;
    case GL_OBJECT_PROGRAM:
        gl_UseProgram(object.name);
        break;
    case GL_OBJECT_PIPELINE:
        gl_BindProgramPipeline(object.name);
        break;
    default:
        break;
    }
    return previous;
}

bool gl_object_exists(struct gl_object object) {
    assert(object.kind != GL_OBJECT_SHADER && object.kind != GL_OBJECT_SYNC);
    if (object.kind == GL_OBJECT_VERTEX_ARRAY) {
        return GL_BY_FEATURE(VERTEX_ARRAY, IsVertexArray)(object.name);
    }
    return ((gl_IsBuffer_type *)gl_driver_function(kinds[object.kind].exists))(object.name);
}

bool gl_can_bind_again(enum gl_object_kind kind, GLenum target) {
    struct gl_object bound = {kind, gl_bound_name(kind, target), target};
    return !bound.name || gl_object_exists(bound);
}

void gl_object_delete(struct gl_object object) {
    assert(object.kind != GL_OBJECT_SHADER && object.kind != GL_OBJECT_SYNC);
    if (object.kind == GL_OBJECT_PROGRAM) {
        GL_FORWARD(DeleteProgram)(object.name);
    } else if (object.kind == GL_OBJECT_VERTEX_ARRAY) {
        GL_BY_FEATURE(VERTEX_ARRAY, DeleteVertexArrays)(1, &object.name);
    } else {
        ((gl_DeleteBuffers_type *)gl_forward_function(kinds[object.kind].delete))(1, &object.name);
    }
}

void gl_object_describe(struct gl_object object, char *text, size_t size) {
    gl_object_label(object, text, size);
    if (!text[0]) {
        text_format(text, size, "%s %u", gl_object_noun(object.kind), object.name);
    }
}

void gl_object_label(struct gl_object object, char *label, size_t size) {
    assert(gl_guard_is_active());
    label[0] = '\0';
    if (object.name && gl_has(GL_FEATURE_DEBUG)) {
        gl_GetObjectLabel_type *get_label = GL_BY_FEATURE(DEBUG, GetObjectLabel);
        get_label(kinds[object.kind].label_identifier, object.name, (GLsizei)size, NULL, label);
    }
}

GLuint gl_program_for_stage(GLenum stage) {
    GLint program = gl_get_integer(GL_CURRENT_PROGRAM);
    GLuint pipeline = program ? 0 : gl_bound_name(GL_OBJECT_PIPELINE, GL_NONE);
    if (pipeline) {
        gl_GetProgramPipelineiv(pipeline, stage, &program);
    }
    return (GLuint)program;
}

GLuint gl_program_at(size_t stage) {
    static const enum gl_feature needs[GL_DRAW_STAGES] = {
        [1] = GL_FEATURE_TESSELLATION, [2] = GL_FEATURE_TESSELLATION, [3] = GL_FEATURE_GEOMETRY};
    return gl_has(needs[stage]) ? gl_program_for_stage(gl_shader_stages[stage]) : 0;
}

size_t gl_draw_programs(GLuint *programs) {
    programs[0] = gl_has(GL_FEATURE_BASELINE) ? (GLuint)gl_get_integer(GL_CURRENT_PROGRAM) : 0;
    if (programs[0] || !gl_bound_name(GL_OBJECT_PIPELINE, GL_NONE)) {
        return programs[0] != 0;
    }
    size_t count = 0;
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        GLuint program = gl_program_at(stage);
        for (size_t i = 0; i < count; i++) {
            program = programs[i] == program ? 0 : program;
        }
        programs[count] = program;
        count += program != 0;
    }
    return count;
}
