#include "gl/context.h"
#include "gl/object_record.h"
#include "gl/shader_stores.h"
#include "gl/uniforms.h"

#include <stdlib.h>
#include <string.h>

const GLenum gl_shader_stages[GL_STAGE_COUNT] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

static struct gl_tracked *lock_shader(GLuint shader, bool create) {
    return gl_tracked_lock((struct gl_object){GL_OBJECT_SHADER, shader, GL_NONE}, create);
}

static struct gl_tracked *lock_program(GLuint program, bool create) {
    return gl_tracked_lock((struct gl_object){GL_OBJECT_PROGRAM, program, GL_NONE}, create);
}

static GLint shader_integer(GLuint shader, GLenum name) {
    GLint value = 0;
    gl_GetShaderiv(shader, name, &value);
    return value;
}

/* What it was last compiled from. NULL for a binary shader. */
static char *read_source(GLuint shader) {
    /* NVIDIA gives a SPIR-V shader a source too. */
    if (gl_has(GL_FEATURE_SPIRV) && shader_integer(shader, GL_SPIR_V_BINARY)) {
        return NULL;
    }
    const struct gl_tracked *tracked = lock_shader(shader, false);
    if (tracked) {
        char *copy = tracked->compiled_source ? strdup(tracked->compiled_source) : NULL;
        gl_record_unlock();
        return copy;
    }
    GLint size = shader_integer(shader, GL_SHADER_SOURCE_LENGTH);
    char *source = size > 1 ? calloc((size_t)size + 1, 1) : NULL;
    if (source) {
        gl_GetShaderSource(shader, size, NULL, source);
    }
    return source;
}

/* A link takes what was compiled, though the shader may have been given other text since. */
void gl_track_new_source(GLuint shader) {
    if (!gl_has(GL_FEATURE_BASELINE) || !gl_IsShader(shader) ||
        !shader_integer(shader, GL_COMPILE_STATUS)) {
        return;
    }
    char *source = read_source(shader);
    struct gl_tracked *tracked = lock_shader(shader, true);
    if (!tracked) {
        free(source);
        return;
    }
    free(tracked->compiled_source);
    tracked->compiled_source = source;
    gl_record_unlock();
}

/* A shader that is attached outlives its deletion. */
void gl_track_shader_delete(GLuint shader) {
    if (lock_shader(shader, false)) {
        gl_record_unlock();
        gl_track_delete(GL_OBJECT_SHADER, !gl_IsShader(shader), &shader);
    }
}

static size_t stage_index(GLenum stage) {
    size_t index = 0;
    while (index + 1 < GL_STAGE_COUNT && gl_shader_stages[index] != stage) {
        index++;
    }
    return index;
}

/* Takes the source, which is NULL for a binary shader. */
static void add_source(struct gl_program_sources *sources, GLenum type, char *source) {
    sources->only_reads &= source && gl_source_only_reads(source);
    for (size_t stage = 0; stage < GL_STAGE_COUNT; stage++) {
        if (gl_shader_stages[stage] == type) {
            sources->binary_stages |= source ? 0 : 1U << stage;
            free(sources->of_stage[stage]);
            sources->of_stage[stage] = source;
            return;
        }
    }
    free(source);
}

/* Takes the sources. */
static void set_program(GLuint program, struct gl_tracked_program known) {
    gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    struct gl_tracked *tracked = program ? lock_program(program, true) : NULL;
    if (tracked) {
        struct gl_program_sources raced = tracked->program.sources;
        tracked->program = known;
        tracked->link_number = gl_current->share_group->program_changes;
        known.sources = raced;
        gl_record_unlock();
    }
    gl_program_sources_finish(&known.sources);
}

/* Apps detach and delete their shaders after linking, so the sources are kept now. */
void gl_track_link(GLuint program) {
    if (!gl_has(GL_FEATURE_BASELINE) || !gl_IsProgram(program)) {
        return;
    }
    GLuint shaders[GL_STAGE_COUNT];
    GLsizei count = 0;
    gl_GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    /* A full list may have left shaders out. */
    struct gl_program_sources sources = {.only_reads = count < (GLsizei)COUNT_OF(shaders)};
    for (GLsizei i = 0; i < count; i++) {
        GLenum type = (GLenum)shader_integer(shaders[i], GL_SHADER_TYPE);
        add_source(&sources, type, read_source(shaders[i]));
    }
    set_program(program, (struct gl_tracked_program){sources});
}

void gl_track_single_stage(GLuint program, GLenum stage, GLsizei count,
                           const GLchar *const *parts) {
    struct text source = {0};
    for (GLsizei i = 0; program && i < count; i++) {
        text_append_bytes(&source, parts[i], strlen(parts[i]));
    }
    struct gl_program_sources sources = {.only_reads = true};
    add_source(&sources, stage, source.data);
    set_program(program, (struct gl_tracked_program){sources});
}

void gl_track_binary(GLuint program, struct digest binary, gl_source_finder *find) {
    set_program(program, (struct gl_tracked_program){
                             .missing = VARIANT_UNKNOWN_BINARY, .binary = binary, .find = find});
}

/* The program's record, locked, or NULL. A binary's sources are looked for without the lock. */
static struct gl_tracked_program *lock_with_sources(GLuint program) {
    struct gl_tracked *tracked = lock_program(program, false);
    if (!tracked || !tracked->program.find) {
        return tracked ? &tracked->program : NULL;
    }
    struct gl_tracked_program asked = tracked->program;
    gl_record_unlock();
    /* If the driver refused the binary, an earlier executable may still be running. */
    struct gl_tracked_program found = {.missing = VARIANT_NO_SOURCE};
    if (gl_program_integer(program, GL_LINK_STATUS)) {
        bool is_found = asked.find(asked.binary, &found.sources);
        found.missing = is_found ? VARIANT_NOT_REFUSED : VARIANT_UNKNOWN_BINARY;
    }
    tracked = lock_program(program, false);
    if (tracked && tracked->program.find && digest_equal(tracked->program.binary, asked.binary)) {
        tracked->program = found;
    } else {
        gl_program_sources_finish(&found.sources);
    }
    return tracked ? &tracked->program : NULL;
}

char *gl_program_source(GLuint program, GLenum stage) {
    const struct gl_tracked_program *known = lock_with_sources(program);
    if (!known) {
        return NULL;
    }
    const char *source = known->sources.of_stage[stage_index(stage)];
    char *copy = source ? strdup(source) : NULL;
    gl_record_unlock();
    return copy;
}

enum variant_refusal gl_program_missing_source(GLuint program, GLenum stage) {
    const struct gl_tracked_program *known = lock_with_sources(program);
    if (!known) {
        return program ? VARIANT_NO_SOURCE : VARIANT_NOT_REFUSED;
    }
    bool is_spirv = known->sources.binary_stages >> stage_index(stage) & 1;
    enum variant_refusal missing = is_spirv ? VARIANT_SPIRV : known->missing;
    gl_record_unlock();
    return missing;
}

bool gl_program_only_reads(GLuint program) {
    const struct gl_tracked_program *known = lock_with_sources(program);
    if (!known) {
        return false;
    }
    bool only_reads = known->sources.only_reads;
    gl_record_unlock();
    return only_reads;
}

unsigned gl_program_link_number(GLuint program) {
    const struct gl_tracked *tracked = lock_program(program, false);
    if (!tracked) {
        return 0;
    }
    unsigned number = tracked->link_number;
    gl_record_unlock();
    return number;
}

bool gl_program_pack_sources(GLuint program, struct text *bytes) {
    const struct gl_tracked_program *known = lock_with_sources(program);
    if (!known) {
        return false;
    }
    bool is_known = !known->missing;
    if (is_known) {
        gl_program_sources_pack(&known->sources, bytes);
    }
    gl_record_unlock();
    return is_known && !bytes->failed;
}

void gl_track_subroutines(void) {
    if (gl_current) {
        gl_current->uses_subroutines = true;
    }
}
