#include "profiler/flat_shader.h"

#include "gl/context.h"
#include "gl/program.h"
#include "gl/track.h"
#include "gl/uniforms.h"

#include <stdlib.h>
#include <string.h>

enum {
    NAME_SIZE = 1024
};

struct twin {
    GLuint program; /* 0 if it could not be built */
};

/* All the stages of a GLES program must have one version. */
static int language_version(const char *source) {
    for (const char *hash = strchr(source, '#'); hash; hash = strchr(hash + 1, '#')) {
        const char *word = hash + 1 + strspn(hash + 1, " \t");
        if (text_starts_with(word, "version")) {
            return (int)strtol(word + strlen("version"), NULL, 10);
        }
    }
    return 100;
}

static bool add_flat_stage(GLuint twin, int version, struct error *error) {
    if (version < 300) {
        return gl_program_add_shader(twin, GL_FRAGMENT_SHADER, "",
                                     "void main() { gl_FragColor = vec4(0.5); }", error);
    }
    char preamble[32];
    return gl_program_add_shader(
        twin, GL_FRAGMENT_SHADER,
        text_format(preamble, sizeof preamble, "#version %d es\n", version),
        "layout(location = 0) out mediump vec4 vhud_color;\n"
        "void main() { vhud_color = vec4(0.5); }",
        error);
}

static bool add_stages(GLuint twin, GLuint program, struct error *error) {
    int version = 0;
    bool added = true;
    for (size_t i = 0; added && gl_shader_stages[i] != GL_FRAGMENT_SHADER; i++) {
        char *source = gl_program_source(program, gl_shader_stages[i]);
        if (source) {
            version = language_version(source);
            added = gl_program_add_shader(twin, gl_shader_stages[i], "", source, error);
        }
        free(source);
    }
    return added && version && add_flat_stage(twin, version, error);
}

static void copy_attribute_locations(GLuint twin, GLuint program) {
    GLint count = gl_program_integer(program, GL_ACTIVE_ATTRIBUTES);
    for (GLint i = 0; i < count; i++) {
        char name[NAME_SIZE] = "";
        gl_GetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &(GLint){0}, &(GLenum){0}, name);
        GLint location = gl_GetAttribLocation(program, name);
        if (location >= 0) {
            gl_BindAttribLocation(twin, (GLuint)location, name);
        }
    }
}

static GLuint build_twin(GLuint program) {
    struct error ignored; /* the units that need the twin read "n/a" */
    GLuint twin = gl_CreateProgram();
    copy_attribute_locations(twin, program);
    if (add_stages(twin, program, &ignored) && gl_program_link(twin, &ignored)) {
        return twin;
    }
    gl_DeleteProgram(twin);
    return 0;
}

static void copy_uniforms(GLuint twin, GLuint program) {
    gl_uniform_list uniforms = {0};
    gl_uniforms_read(program, GL_UNIFORMS_ALL, &uniforms);
    ARRAY_FOR_EACH (uniform, &uniforms) {
        uniform->location = gl_GetUniformLocation(twin, uniform->name);
        if (uniform->location >= 0) {
            gl_uniform_write(twin, uniform);
        }
    }
    ARRAY_FINISH(&uniforms);
}

static void copy_block_bindings(GLuint twin, GLuint program) {
    GLint count = gl_has(GL_FEATURE_ES3) ? gl_program_integer(twin, GL_ACTIVE_UNIFORM_BLOCKS) : 0;
    for (GLuint block = 0; block < (GLuint)count; block++) {
        char name[NAME_SIZE] = "";
        GLint binding = 0;
        gl_GetActiveUniformBlockName(twin, block, sizeof name, NULL, name);
        gl_GetActiveUniformBlockiv(program, gl_GetUniformBlockIndex(program, name),
                                   GL_UNIFORM_BLOCK_BINDING, &binding);
        gl_UniformBlockBinding(twin, block, (GLuint)binding);
    }
}

GLuint flat_shaders_use(struct flat_shaders *shaders) {
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    /* The program cannot be changed while transform feedback is active. */
    if (!program || (gl_has(GL_FEATURE_ES3) && gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))) {
        return 0;
    }
    struct twin *twin = id_map_get(&shaders->by_program, program);
    if (!twin) {
        twin = calloc(1, sizeof *twin);
        if (!twin || !id_map_put(&shaders->by_program, program, twin)) {
            free(twin);
            return 0;
        }
        twin->program = build_twin(program);
    }
    if (!twin->program) {
        return 0;
    }
    gl_UseProgram(twin->program);
    copy_uniforms(twin->program, program);
    copy_block_bindings(twin->program, program);
    return program;
}

static void release_twin(void *data) {
    struct twin *twin = data;
    gl_DeleteProgram(twin->program);
    free(twin);
}

void flat_shaders_finish(struct flat_shaders *shaders) {
    id_map_finish(&shaders->by_program, release_twin);
}
