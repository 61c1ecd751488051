#include "gl/program_variant.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/program.h"
#include "gl/track.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_SIZE = 1024
};

GLuint gl_program_first_at(size_t stage) {
    GLuint program = gl_program_at(stage);
    for (size_t earlier = 0; earlier < stage; earlier++) {
        program = gl_program_at(earlier) == program ? 0 : program;
    }
    return program;
}

bool gl_sources_read(struct shader_sources *sources) {
    bool has_any = false;
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        sources->of_stage[stage] = gl_program_source(gl_program_at(stage), gl_shader_stages[stage]);
        has_any |= sources->of_stage[stage] != NULL;
    }
    return has_any;
}

enum variant_refusal gl_sources_missing(size_t first, size_t end) {
    enum variant_refusal refusal = VARIANT_NOT_REFUSED;
    for (size_t stage = first; stage < end; stage++) {
        refusal = variant_refusal_first(
            refusal, gl_program_missing_source(gl_program_at(stage), gl_shader_stages[stage]));
    }
    return refusal;
}

uint64_t gl_programs_id(void) {
    GLuint programs[GL_DRAW_STAGES];
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        programs[stage] = gl_program_at(stage);
    }
    return id_hash(0, programs, sizeof programs);
}

static void copy_attribute_locations(GLuint variant, GLuint program) {
    GLint count = program ? gl_program_integer(program, GL_ACTIVE_ATTRIBUTES) : 0;
    for (GLint i = 0; i < count; i++) {
        char name[NAME_SIZE] = "";
        gl_GetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &(GLint){0}, &(GLenum){0}, name);
        GLint location = gl_GetAttribLocation(program, name);
        if (location >= 0) {
            gl_BindAttribLocation(variant, (GLuint)location, name);
        }
    }
}

/* Before GL 4.3 outputs cannot be listed, so every name that may end a declaration is tried. */
static void copy_output_locations(GLuint variant, GLuint program, const char *source) {
    while (*(source += strcspn(source, GL_NAME_LETTERS))) {
        char name[NAME_SIZE];
        size_t length = strspn(source, GL_NAME_LETTERS);
        text_format(name, sizeof name, "%.*s", (int)length, source);
        source += length;
        source += strspn(source, " \t");
        GLint location = strchr(";,[", *source) ? gl_GetFragDataLocation(program, name) : -1;
        if (location >= 0) {
            gl_BindFragDataLocation(variant, (GLuint)location, name);
        }
    }
}

static bool find_shared_uniforms(struct gl_program_variant *variant, GLuint app_program) {
    gl_uniform_list uniforms = {0};
    bool is_whole = !app_program || gl_uniforms_read(app_program, GL_UNIFORMS_ALL, &uniforms);
    ARRAY_FOR_EACH (uniform, &uniforms) {
        GLint location = gl_GetUniformLocation(variant->program.object.name, uniform->name);
        struct gl_shared_uniform *slot = location >= 0 ? ARRAY_PUSH(&variant->uniforms) : NULL;
        if (slot) {
            *slot = (struct gl_shared_uniform){app_program, *uniform, location};
        }
        is_whole &= location < 0 || slot;
    }
    ARRAY_FINISH(&uniforms);
    return is_whole;
}

bool gl_program_variant_build(struct gl_program_variant *variant,
                              const struct shader_sources *sources, struct error *error) {
    assert(gl_guard_is_active());
    *variant = (struct gl_program_variant){
        gl_own_hold_program(GL_HOLDER_PROGRAM_VARIANTS, gl_CreateProgram())};
    GLuint program = variant->program.object.name;
    if (!program) {
        return FAIL(error, "out of memory");
    }
    const char *fragment = sources->of_stage[GL_FRAGMENT_STAGE];
    copy_attribute_locations(program, gl_program_at(0));
    if (fragment && gl_program_at(GL_FRAGMENT_STAGE) && gl_has(GL_FEATURE_DESKTOP3)) {
        copy_output_locations(program, gl_program_at(GL_FRAGMENT_STAGE), fragment);
    }
    bool is_built = true;
    for (size_t stage = 0; is_built && stage < GL_DRAW_STAGES; stage++) {
        const char *parts[] = {sources->of_stage[stage], NULL};
        is_built =
            !parts[0] || gl_program_add_shader(program, gl_shader_stages[stage], parts, error);
    }
    is_built = is_built && gl_program_link(program, error);
    for (size_t stage = 0; is_built && stage < GL_DRAW_STAGES; stage++) {
        is_built = find_shared_uniforms(variant, gl_program_first_at(stage)) ||
                   FAIL(error, "out of memory");
    }
    if (!is_built) {
        gl_program_variant_finish(variant, false);
    }
    return is_built;
}

static void copy_block_bindings(GLuint variant, GLuint program) {
    GLint count =
        gl_has(GL_FEATURE_ES3) ? gl_program_integer(variant, GL_ACTIVE_UNIFORM_BLOCKS) : 0;
    for (GLuint block = 0; block < (GLuint)count; block++) {
        char name[NAME_SIZE] = "";
        GLint binding = 0;
        gl_GetActiveUniformBlockName(variant, block, sizeof name, NULL, name);
        GLuint app_block = gl_GetUniformBlockIndex(program, name);
        if (app_block != GL_INVALID_INDEX) {
            gl_GetActiveUniformBlockiv(program, app_block, GL_UNIFORM_BLOCK_BINDING, &binding);
            gl_UniformBlockBinding(variant, block, (GLuint)binding);
        }
    }
}

/* Desktop GL only, since GLES fixes these bindings in the source. */
static void copy_storage_bindings(GLuint variant, GLuint program) {
    for (GLuint block = gl_storage_block_count(variant); block-- > 0;) {
        char name[NAME_SIZE] = "";
        gl_GetProgramResourceName(variant, GL_SHADER_STORAGE_BLOCK, block, sizeof name, NULL, name);
        GLuint app_block = gl_GetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, name);
        if (app_block != GL_INVALID_INDEX) {
            gl_ShaderStorageBlockBinding(variant, block,
                                         gl_storage_block_binding(program, app_block));
        }
    }
}

bool gl_program_variant_use(struct gl_program_variant *variant, GLuint *app_program) {
    assert(gl_guard_is_active());
    *app_program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    GLuint name = gl_own_name(&variant->program);
    if (!name || gl_hazards(GL_HAZARDS_OF_REBINDING)) {
        return false;
    }
    GLuint programs[GL_DRAW_STAGES];
    size_t count = gl_draw_programs(programs);
    for (size_t i = 0; i < count; i++) {
        copy_block_bindings(name, programs[i]);
        if (gl_has(GL_FEATURE_DESKTOP)) {
            copy_storage_bindings(name, programs[i]);
        }
    }
    gl_UseProgram(name);
    ARRAY_FOR_EACH (shared, &variant->uniforms) {
        struct gl_uniform uniform = shared->uniform;
        gl_uniform_refresh(shared->app_program, &uniform);
        uniform.location = shared->location;
        gl_uniform_write(name, &uniform);
    }
    return true;
}

void gl_program_variant_finish(struct gl_program_variant *variant, bool is_context_gone) {
    if (!is_context_gone) {
        gl_own_release(&variant->program);
    }
    ARRAY_FINISH(&variant->uniforms);
}

enum flat_kind {
    FLAT_GREY,
    FLAT_COLORED,
    FLAT_HATCHED,
};

/*
 * Grey is a constant, since it is timed as the cheapest shader that there is. On llvmpipe, reading
 * a uniform makes a pixel up to half as costly again. Its alpha passes an alpha test, yet has to be
 * blended.
 */
static const char *const flat_colors[] = {
    [FLAT_GREY] = "vec4(0.5, 0.5, 0.5, 0.99)",
    [FLAT_COLORED] = "vhud_flat_color",
    [FLAT_HATCHED] = "vec4(vhud_flat_color.rgb, 1.0)",
};

/* All the stages of a GLES program must have one version. */
static char *flat_source_for(const char *source, enum flat_kind kind) {
    static const char between_stripes[] =
        "vec2 pixel = floor(mod(gl_FragCoord.xy, 8.0));\n"
        "if (mod(pixel.x + pixel.y + 2.0 * vhud_flat_color.a + 0.5, 8.0) > 2.0) discard;\n";
    struct text flat = {0};
    struct glsl_version directive = shader_source_version(source);
    long version = directive.number;
    if (directive.word) {
        text_append(&flat, "#%.*s\n", (int)directive.length, directive.word);
    }
    text_append(&flat,
                "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec4 vhud_flat_color;\n");
    text_append(&flat, "%svoid main() {\n%s%s = %s;\n}",
                version < 130 ? "" : "out vec4 vhud_color;\n",
                kind == FLAT_HATCHED ? between_stripes : "",
                version < 130 ? "gl_FragColor" : "vhud_color", flat_colors[kind]);
    return flat.data;
}

static enum variant_refusal build_flat(struct gl_program_variant *variant, enum flat_kind kind) {
    enum variant_refusal refusal = gl_sources_missing(0, GL_FRAGMENT_STAGE);
    if (refusal) {
        return refusal;
    }
    struct shader_sources sources;
    struct error error = {"it has no vertex source"};
    gl_sources_read(&sources);
    const char *vertex = sources.of_stage[0];
    free(sources.of_stage[GL_FRAGMENT_STAGE]);
    sources.of_stage[GL_FRAGMENT_STAGE] = flat_source_for(vertex ? vertex : "", kind);
    if ((vertex || gl_has(GL_FEATURE_FIXED_FUNCTION)) &&
        gl_program_variant_build(variant, &sources, &error)) {
        variant->location = gl_GetUniformLocation(variant->program.object.name, "vhud_flat_color");
    } else {
        refusal = VARIANT_LINK_FAILURE;
        log_debug(LOG_APP, "program %u cannot be given a flat shader: %s", gl_program_at(0),
                  error.text);
    }
    shader_sources_finish(&sources);
    return refusal;
}

static enum variant_refusal use_flat(enum flat_kind kind, const GLfloat *rgba,
                                     GLuint *app_program) {
    if (gl_hazards(GL_HAZARDS_OF_REBINDING)) {
        return gl_current && gl_hazards(GL_HAZARD_NO_ERROR) ? VARIANT_NO_ERROR : VARIANT_HAZARD;
    }
    struct gl_guard guard = gl_guard_begin();
    bool is_new = false;
    uint64_t key = gl_programs_id() + gl_current->share_group->program_changes;
    struct gl_program_variant *variant =
        gl_program_variant_kept(id_hash(key, &kind, sizeof kind), &is_new);
    if (variant && is_new) {
        variant->refusal = build_flat(variant, kind);
    }
    enum variant_refusal refusal = variant ? variant->refusal : VARIANT_LINK_FAILURE;
    if (!refusal && !gl_program_variant_use(variant, app_program)) {
        refusal = VARIANT_HAZARD;
    }
    if (!refusal && rgba) {
        gl_Uniform4fv(variant->location, 1, rgba);
    }
    gl_guard_end(guard);
    return refusal;
}

enum variant_refusal gl_program_variant_use_flat(GLuint *app_program) {
    return use_flat(FLAT_GREY, NULL, app_program);
}

enum variant_refusal gl_program_variant_use_color(const GLfloat *rgba, bool is_hatched,
                                                  GLuint *app_program) {
    return use_flat(is_hatched ? FLAT_HATCHED : FLAT_COLORED, rgba, app_program);
}

struct gl_program_variant *gl_program_variant_kept(uint64_t key, bool *is_new) {
    if (gl_current->kept_variants.count == 0) {
        gl_current->kept_at_program_changes = gl_current->share_group->program_changes;
    }
    struct gl_program_variant *variant =
        id_map_get_or_add(&gl_current->kept_variants, key, sizeof *variant, is_new);
    if (variant && gl_own_is_revoked(&variant->program)) {
        gl_program_variant_finish(variant, false);
        *is_new = true;
    }
    return variant;
}

static void release(void *variant) {
    gl_program_variant_finish(variant, false);
    free(variant);
}

void gl_program_variant_tidy(bool are_wanted) {
    if (gl_current && (!are_wanted || gl_current->kept_at_program_changes !=
                                          gl_current->share_group->program_changes)) {
        id_map_finish(&gl_current->kept_variants, release);
    }
}

void gl_program_variant_forget(void *variant) {
    gl_program_variant_finish(variant, true);
    free(variant);
}
