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

/* All the stages of a GLES program must have one version. Returns its number, or 0 for none. */
static int copy_version_line(const char *source, char *line, size_t size) {
    for (const char *hash = strchr(source, '#'); hash; hash = strchr(hash + 1, '#')) {
        const char *word = hash + 1 + strspn(hash + 1, " \t");
        if (text_starts_with(word, "version")) {
            text_format(line, size, "#%.*s\n", (int)strcspn(word, "/\r\n"), word);
            return (int)strtol(word + strlen("version"), NULL, 10);
        }
    }
    return 0;
}

static bool add_stages(GLuint twin, GLuint program, struct error *error) {
    char version_line[64] = "";
    int version = 0;
    bool has_vertex_stage = !program && gl_has(GL_FEATURE_FIXED_FUNCTION);
    bool added = true;
    for (size_t i = 0; program && added && gl_shader_stages[i] != GL_FRAGMENT_SHADER; i++) {
        char *source = gl_program_source(program, gl_shader_stages[i]);
        if (source) {
            has_vertex_stage = true;
            version = copy_version_line(source, version_line, sizeof version_line);
            added = gl_program_add_shader(twin, gl_shader_stages[i], "", source, error);
        }
        free(source);
    }
    const char *flat = version < 130 ? "void main() { gl_FragColor = vec4(0.5); }"
                                     : "out mediump vec4 vhud_color;\n"
                                       "void main() { vhud_color = vec4(0.5); }";
    return added && has_vertex_stage &&
           gl_program_add_shader(twin, GL_FRAGMENT_SHADER, version_line, flat, error);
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

bool flat_shaders_use(struct flat_shaders *shaders, GLuint *app_program) {
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    /* The program cannot be changed while transform feedback is active. */
    if ((!program && gl_bound_name(GL_OBJECT_PIPELINE, GL_NONE)) ||
        (gl_has(GL_FEATURE_ES3) && gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))) {
        return false;
    }
    struct twin *twin = id_map_get(&shaders->by_program, program);
    if (!twin) {
        twin = calloc(1, sizeof *twin);
        if (!twin || !id_map_put(&shaders->by_program, program, twin)) {
            free(twin);
            return false;
        }
        twin->program = build_twin(program);
    }
    if (!twin->program) {
        return false;
    }
    gl_UseProgram(twin->program);
    copy_uniforms(twin->program, program);
    copy_block_bindings(twin->program, program);
    *app_program = program;
    return true;
}

static void release_twin(void *data) {
    struct twin *twin = data;
    gl_DeleteProgram(twin->program);
    free(twin);
}

void flat_shaders_finish(struct flat_shaders *shaders) {
    id_map_finish(&shaders->by_program, release_twin);
}
