#include "gl/context.h"
#include "gl/object_record.h"
#include "gl/shader_stores.h"

#include <stdlib.h>
#include <string.h>

const GLenum gl_shader_stages[6] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

static char *read_source(GLuint shader) {
    GLint size = 0;
    gl_GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    char *source = size > 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (source) {
        gl_GetShaderSource(shader, size, NULL, source);
    }
    return source;
}

static size_t stage_index(GLenum stage) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(gl_shader_stages) && gl_shader_stages[index] != stage) {
        index++;
    }
    return index;
}

/* Apps detach and delete their shaders after linking, so the sources are kept now. */
void gl_track_link(GLuint program) {
    if (!gl_has(GL_FEATURE_BASELINE) || !gl_IsProgram(program)) {
        return;
    }
    gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    GLuint shaders[COUNT_OF(gl_shader_stages)];
    GLsizei count = 0;
    gl_GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, true);
    if (!tracked) {
        return;
    }
    /* A full list may have left shaders out. */
    tracked->only_reads = count < (GLsizei)COUNT_OF(shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint stage = 0;
        gl_GetShaderiv(shaders[i], GL_SHADER_TYPE, &stage);
        char **slot = &tracked->sources[stage_index((GLenum)stage)];
        free(*slot);
        *slot = read_source(shaders[i]);
        tracked->binary_stages |= *slot ? 0 : 1U << stage_index((GLenum)stage);
        tracked->only_reads &= *slot && gl_source_only_reads(*slot);
    }
    gl_record_unlock();
}

void gl_track_binary(GLuint program) {
    gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, true);
    if (tracked) {
        tracked->is_binary = true;
        gl_record_unlock();
    }
}

void gl_track_single_stage(GLuint program, GLenum stage, GLsizei count,
                           const GLchar *const *parts) {
    gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    struct gl_tracked *tracked =
        program ? gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program}, true) : NULL;
    if (tracked) {
        struct text source = {0};
        for (GLsizei i = 0; i < count; i++) {
            text_append_bytes(&source, parts[i], strlen(parts[i]));
        }
        free(tracked->sources[stage_index(stage)]);
        tracked->sources[stage_index(stage)] = source.data;
        tracked->only_reads = source.data && gl_source_only_reads(source.data);
        gl_record_unlock();
    }
}

char *gl_program_source(GLuint program, GLenum stage) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, false);
    if (!tracked) {
        return NULL;
    }
    const char *source = tracked->sources[stage_index(stage)];
    char *copy = source ? strdup(source) : NULL;
    gl_record_unlock();
    return copy;
}

enum variant_refusal gl_program_missing_source(GLuint program, GLenum stage) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, false);
    if (!tracked) {
        return program ? VARIANT_NO_SOURCE : VARIANT_NOT_REFUSED;
    }
    bool is_spirv = tracked->binary_stages >> stage_index(stage) & 1;
    bool is_binary = tracked->is_binary;
    gl_record_unlock();
    return is_binary ? VARIANT_UNKNOWN_BINARY : is_spirv ? VARIANT_SPIRV : VARIANT_NOT_REFUSED;
}

bool gl_program_only_reads(GLuint program) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, false);
    if (!tracked) {
        return false;
    }
    bool only_reads = tracked->only_reads;
    gl_record_unlock();
    return only_reads;
}

void gl_track_subroutines(void) {
    if (gl_current) {
        gl_current->uses_subroutines = true;
    }
}
