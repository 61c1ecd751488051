#include "demo/programs.h"

#include "demo/algebra.h"
#include "demo/debug.h"
#include "demo/options.h"
#include "demo/shaders/table.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOG_SIZE = 4096
};

static const struct recipe {
    const char *label;
    const char *vertex_file;
    const char *fragment_file;
    // Fixing this bottleneck compiles the program with FIXED defined.
    unsigned bottleneck;
} recipes[PROGRAM_COUNT] = {
    [PROGRAM_SHADOW] = {"Shadow caster", "shadow.vert", "shadow.frag"},
    [PROGRAM_LIT] = {"Lit surface", "lit.vert", "lit.frag"},
    [PROGRAM_BALLOON] = {"Balloon cloth", "balloon.vert", "balloon.frag", BOTTLENECK_VERTEX},
    [PROGRAM_SEA] = {"Sea waves", "sea.vert", "sea.frag", BOTTLENECK_FRAGMENT},
    [PROGRAM_SKY] = {"Sky", "sky.vert", "color.frag"},
    [PROGRAM_STARS] = {"Stars", "stars.vert", "glow.frag"},
    [PROGRAM_MOON] = {"Moon", "sprite.vert", "moon.frag", BOTTLENECK_TEXTURE},
    [PROGRAM_GLOW] = {"Glow sprite", "sprite.vert", "glow.frag"},
    [PROGRAM_BEAM] = {"Light beam", "beam.vert", "color.frag"},
    [PROGRAM_HAZE] = {"Haze", "haze.vert", "color.frag"},
    [PROGRAM_POST] = {"Tone mapping", "post.vert", "post.frag"},
};

static const char *shader_source(const char *file) {
    for (const struct shader_file *entry = shader_table; entry->name; entry++) {
        if (strcmp(entry->name, file) == 0) {
            return entry->source;
        }
    }
    errx(EXIT_FAILURE, "the shader %s is not embedded; list it in meson.build", file);
}

// Serves shaders and programs, whose queries have the same signatures.
static void require_success(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get_status,
                            PFNGLGETSHADERINFOLOGPROC get_log, const char *label) {
    GLint succeeded = GL_FALSE;
    get_status(object, status, &succeeded);
    if (!succeeded) {
        char log[LOG_SIZE] = "";
        get_log(object, sizeof log, NULL, log);
        errx(EXIT_FAILURE, "the driver rejected '%s':\n%s", label, log);
    }
}

static void shader_attach(GLuint program, GLenum stage, const char *file, bool is_fixed) {
    const char *sources[] = {
        "#version 300 es\n", is_fixed ? "#define FIXED\n" : "", shader_source("common.glsl"), "\n",
        shader_source(file),
    };
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    require_success(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, file);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static struct program program_create(const struct recipe *recipe, bool is_fixed) {
    const GLuint name = glCreateProgram();
    debug_label(GL_PROGRAM_KHR, name, recipe->label);
    shader_attach(name, GL_VERTEX_SHADER, recipe->vertex_file, is_fixed);
    shader_attach(name, GL_FRAGMENT_SHADER, recipe->fragment_file, is_fixed);
    glLinkProgram(name);
    require_success(name, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, recipe->label);

    glUseProgram(name);
    glUniform1i(glGetUniformLocation(name, "u_image"), PROGRAM_IMAGE_UNIT);
    glUniform1i(glGetUniformLocation(name, "u_shadow_map"), PROGRAM_SHADOW_UNIT);
    const GLuint frame_block = glGetUniformBlockIndex(name, "Frame");
    if (frame_block != GL_INVALID_INDEX) {
        glUniformBlockBinding(name, frame_block, PROGRAM_FRAME_BINDING);
    }
    return (struct program){
        .name = name,
        .model_location = glGetUniformLocation(name, "u_model"),
        .tint_location = glGetUniformLocation(name, "u_tint"),
    };
}

void programs_create(struct program programs[PROGRAM_COUNT], unsigned fixes) {
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        programs[i] = program_create(&recipes[i], fixes & recipes[i].bottleneck);
    }
}

void programs_destroy(const struct program programs[PROGRAM_COUNT]) {
    glUseProgram(0);
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        glDeleteProgram(programs[i].name);
    }
}
