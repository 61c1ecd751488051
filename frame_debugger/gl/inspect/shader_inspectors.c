/* The vertex shader and fragment shader inspectors. */
#include "frame_debugger/gl/inspect/inspectors.h"

#include "frame_debugger/gl/inspect/describe.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/context.h"
#include "gl/names.h"
#include "gl/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* The stages that one inspector covers. */
struct stages {
    const struct program_description *programs;
    size_t first;
    size_t end;
};

static bool is_in_a_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* Whether their sources contain this name. True where the sources are unknown. */
static bool may_declare(struct stages stages, const char *name) {
    char root[128];
    size_t length = strlen(text_format(root, sizeof root, "%.*s", (int)strcspn(name, ".["), name));
    if (text_starts_with(name, "gl_")) {
        return stages.first == 0;
    }
    bool has_source = false;
    for (size_t stage = stages.first; length && stage < stages.end; stage++) {
        const char *source = stages.programs->sources.of_stage[stage];
        has_source |= source != NULL;
        for (const char *at = source; at && (at = strstr(at, root)); at += length) {
            if ((at == source || !is_in_a_name(at[-1])) && !is_in_a_name(at[length])) {
                return true;
            }
        }
    }
    return !has_source;
}

/* A matrix has its columns on a line each. */
static void describe_uniform(struct inspector_rows *table, const struct gl_uniform *uniform) {
    char text[512] = "";
    size_t rows = uniform->type->components / (uniform->type->columns ? uniform->type->columns : 1);
    for (size_t i = 0; i < uniform->type->components; i++) {
        char number[32] = "";
        inspectors_format_numbers(number, sizeof number,
                                  &(double){gl_uniform_component(uniform, i)}, 1);
        bool is_padded = uniform->type->columns && (i + 1) % rows;
        text_format_more(text, sizeof text, "%s%-*s",
                         !i         ? ""
                         : i % rows ? " "
                                    : "\n",
                         is_padded ? 9 : 0, number);
    }
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, uniform->name, "%s", text);
}

static void describe_sampler(struct inspector_rows *table, const char *name,
                             const struct gl_sampled *sampled) {
    struct texture_description texture = describe_texture(sampled);
    char lines[3][FRAME_NAME_SIZE];
    describe_texture_as_text(&texture, lines);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, name, "unit %u: %s\n%s, %s\n%s\n%s %s",
                       sampled->unit, texture.name, lines[0], lines[1], lines[2],
                       gl_short_name(gl_enum_name(texture.wrap[0])),
                       gl_short_name(gl_enum_name(texture.wrap[1])));
}

static void add_heading_once(struct inspector_rows *table, const char **heading) {
    if (*heading) {
        inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "%s", *heading);
        *heading = NULL;
    }
}

static void describe_samplers(struct inspector_rows *table, struct stages stages) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    const char *heading = "samplers";
    ARRAY_FOR_EACH (uniform, &stages.programs->uniforms) {
        for (size_t i = 0; i < count && uniform->type->texture_target; i++) {
            if (sampled[i].type == uniform->type && (GLint)sampled[i].unit == uniform->value.i[0] &&
                may_declare(stages, uniform->name)) {
                add_heading_once(table, &heading);
                describe_sampler(table, uniform->name, &sampled[i]);
                break;
            }
        }
    }
}

static void describe_texture_units(struct inspector_rows *table) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    const char *heading = "texture units";
    for (size_t i = 0; i < count; i++) {
        char label[32];
        GLint mode = GL_NONE;
        gl_ActiveTexture(GL_TEXTURE0 + sampled[i].unit);
        gl_GetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
        add_heading_once(table, &heading);
        describe_sampler(table, text_format(label, sizeof label, "texture %u", sampled[i].unit),
                         &sampled[i]);
        inspector_rows_add(table, INSPECTOR_ROW_FIELD,
                           text_format(label, sizeof label, "mode %u", sampled[i].unit), "%s",
                           gl_short_name(gl_enum_name((GLenum)mode)));
    }
    gl_ActiveTexture((GLenum)app_unit);
}

static void describe_block(struct inspector_rows *table, const struct block *block) {
    char name[FRAME_NAME_SIZE] = "none";
    if (block->buffer) {
        gl_object_describe((struct gl_object){GL_OBJECT_BUFFER, substitute_original(block->buffer)},
                           name, sizeof name);
    }
    inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "%s block %s",
                       block->is_storage ? "storage" : "uniform", block->name);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "(buffer)", "%s + %" PRId64 ", binding %u", name,
                       block->offset, block->binding);
    ARRAY_FOR_EACH (member, &block->members) {
        describe_uniform(table, member);
    }
}

static void describe_stages(struct inspector_rows *table, struct stages stages, bool is_brief) {
    const struct program_description *programs = stages.programs;
    GLuint program = gl_program_for_stage(gl_shader_stages[stages.first]);
    bool is_fixed = !program && gl_has(GL_FEATURE_FIXED_FUNCTION);
    char name[FRAME_NAME_SIZE];
    describe_program(gl_shader_stages[stages.first], name, sizeof name);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "program", "%s%s", name,
                       programs->is_edited ? ", edited" : "");
    const char *heading = "uniforms";
    ARRAY_FOR_EACH (uniform, &programs->uniforms) {
        if (!uniform->type->texture_target && may_declare(stages, uniform->name)) {
            add_heading_once(table, &heading);
            describe_uniform(table, uniform);
        }
    }
    describe_samplers(table, stages);
    if (is_fixed && stages.first == GL_FRAGMENT_STAGE) {
        describe_texture_units(table);
    }
    ARRAY_FOR_EACH (block, &programs->blocks) {
        if (may_declare(stages, block->name)) {
            describe_block(table, block);
        }
    }
    for (size_t stage = stages.first; !is_brief && stage < stages.end; stage++) {
        const char *source = programs->sources.of_stage[stage];
        if (source || (program && stage == stages.first)) {
            inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "%s source",
                               gl_stage_name(gl_shader_stages[stage]));
            if (source) {
                inspector_rows_add_source(table, source);
            } else {
                enum variant_refusal missing = gl_sources_missing(stage, stage + 1);
                inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "n/a: %s",
                                   missing ? variant_refusals[missing].text
                                           : "its program has no such stage");
            }
        }
    }
}

void inspectors_describe_shaders(struct inspector_rows *vertex, struct inspector_rows *fragment,
                                 bool is_brief) {
    struct program_description programs;
    describe_programs(&programs);
    describe_stages(vertex, (struct stages){&programs, 0, GL_FRAGMENT_STAGE}, is_brief);
    describe_stages(fragment, (struct stages){&programs, GL_FRAGMENT_STAGE, GL_DRAW_STAGES},
                    is_brief);
    describe_programs_finish(&programs);
}
