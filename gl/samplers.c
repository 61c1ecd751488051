#include "gl/samplers.h"

#include "base/number.h"
#include "gl/context.h"

#include <stdlib.h>

enum {
    CACHED_PROGRAMS = 64
};

/* Listing a program's uniforms at every draw would cost more than 2x2 textures save. */
struct gl_sampler_cache {
    struct program_samplers {
        GLuint program;
        unsigned program_changes;
        size_t count;
        struct {
            const struct gl_uniform_type *type;
            GLint location;
        } samplers[MAX_SAMPLED_TEXTURES];
    } programs[CACHED_PROGRAMS];
};

static const struct program_samplers *find_samplers(GLuint program) {
    if (!gl_current->sampler_cache) {
        gl_current->sampler_cache = calloc(1, sizeof *gl_current->sampler_cache);
    }
    if (!gl_current->sampler_cache || !program) {
        return NULL;
    }
    struct program_samplers *found =
        &gl_current->sampler_cache->programs[program % CACHED_PROGRAMS];
    unsigned program_changes = gl_current->share_group->program_changes;
    if (found->program == program && found->program_changes == program_changes) {
        return found;
    }
    *found = (struct program_samplers){program, program_changes};
    gl_uniform_list uniforms = {0};
    gl_uniforms_read(program, GL_UNIFORMS_TEXTURES, &uniforms);
    for (; found->count < uniforms.count && found->count < MAX_SAMPLED_TEXTURES; found->count++) {
        found->samplers[found->count].type = uniforms.items[found->count].type;
        found->samplers[found->count].location = uniforms.items[found->count].location;
    }
    ARRAY_FINISH(&uniforms);
    return found;
}

static size_t add_samplers(GLuint program, struct gl_sampled *sampled, size_t count) {
    const struct program_samplers *found = find_samplers(program);
    if (!found || found->count == 0) {
        return count;
    }
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < found->count && count < MAX_SAMPLED_TEXTURES; i++) {
        if (!found->samplers[i].type->texture_target) {
            continue;
        }
        GLint unit = 0;
        gl_GetUniformiv(program, found->samplers[i].location, &unit);
        struct gl_sampled *next = &sampled[count++];
        next->type = found->samplers[i].type;
        next->unit = (GLuint)unit;
        gl_ActiveTexture(GL_TEXTURE0 + next->unit);
        gl_object_bound(GL_OBJECT_TEXTURE, next->type->texture_target, &next->texture);
    }
    gl_ActiveTexture((GLenum)app_unit);
    return count;
}

/* Of the targets that a unit has enabled, the first of these is the one that counts. */
static const struct gl_uniform_type *enabled_sampler(void) {
    static const GLenum by_priority[] = {GL_SAMPLER_CUBE, GL_SAMPLER_3D, GL_SAMPLER_2D_RECT,
                                         GL_SAMPLER_2D};
    for (size_t i = 0; i < COUNT_OF(by_priority); i++) {
        const struct gl_uniform_type *type = gl_uniform_type_find(by_priority[i]);
        bool is_known = by_priority[i] != GL_SAMPLER_2D_RECT || gl_has(GL_FEATURE_RECTANGLE);
        if (is_known && gl_IsEnabled(type->texture_target)) {
            return type;
        }
    }
    return NULL;
}

static size_t list_enabled_units(struct gl_sampled *sampled) {
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint units = (GLuint)gl_get_integer(GL_MAX_TEXTURE_UNITS);
    size_t count = 0;
    for (GLuint unit = 0; unit < units && count < MAX_SAMPLED_TEXTURES; unit++) {
        gl_ActiveTexture(GL_TEXTURE0 + unit);
        const struct gl_uniform_type *type = enabled_sampler();
        if (type) {
            sampled[count] = (struct gl_sampled){type, unit};
            gl_object_bound(GL_OBJECT_TEXTURE, type->texture_target, &sampled[count++].texture);
        }
    }
    gl_ActiveTexture((GLenum)app_unit);
    return count;
}

size_t gl_sampled_textures(struct gl_sampled *sampled) {
    if (!gl_has(GL_FEATURE_BASELINE)) {
        return 0;
    }
    GLuint fragment = gl_program_for_stage(GL_FRAGMENT_SHADER);
    GLuint vertex = gl_program_for_stage(GL_VERTEX_SHADER);
    bool is_fixed = !fragment && gl_has(GL_FEATURE_FIXED_FUNCTION);
    size_t count = is_fixed ? list_enabled_units(sampled) : add_samplers(fragment, sampled, 0);
    return vertex == fragment ? count : add_samplers(vertex, sampled, count);
}

size_t gl_bound_textures(struct gl_sampled *sampled) {
    if (!gl_has(GL_FEATURE_BASELINE)) {
        return 0;
    }
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    GLint units = MIN_OF(gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), MAX_SAMPLED_TEXTURES);
    size_t count = 0;
    for (GLuint unit = 0; unit < (GLuint)units; unit++) {
        gl_ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; gl_binding_points[i].kind == GL_OBJECT_TEXTURE; i++) {
            struct gl_object texture;
            gl_object_bound(GL_OBJECT_TEXTURE, gl_binding_points[i].target, &texture);
            if (texture.name && count < MAX_SAMPLED_TEXTURES) {
                sampled[count++] = (struct gl_sampled){NULL, unit, texture};
            }
        }
    }
    gl_ActiveTexture((GLenum)app_unit);
    return count;
}

static size_t add_image_unit(GLuint unit, GLenum type, struct gl_image_unit *units, size_t count) {
    GLuint texture = (GLuint)gl_get_indexed_integer(GL_IMAGE_BINDING_NAME, unit);
    bool is_listed = false;
    for (size_t i = 0; i < count; i++) {
        is_listed |= units[i].unit == unit;
    }
    if (!texture || is_listed || count == MAX_IMAGE_UNITS) {
        return count;
    }
    units[count] = (struct gl_image_unit){
        unit,
        type,
        texture,
        gl_get_indexed_integer(GL_IMAGE_BINDING_LEVEL, unit),
        gl_get_indexed_integer(GL_IMAGE_BINDING_LAYERED, unit),
        gl_get_indexed_integer(GL_IMAGE_BINDING_LAYER, unit),
        (GLenum)gl_get_indexed_integer(GL_IMAGE_BINDING_ACCESS, unit),
        (GLenum)gl_get_indexed_integer(GL_IMAGE_BINDING_FORMAT, unit),
    };
    return count + 1;
}

size_t gl_image_units(GLuint program, struct gl_image_unit *units) {
    const struct program_samplers *found = find_samplers(program);
    size_t count = 0;
    for (size_t i = 0; found && i < found->count; i++) {
        if (!found->samplers[i].type->texture_target) {
            GLint unit = 0;
            gl_GetUniformiv(program, found->samplers[i].location, &unit);
            count = add_image_unit((GLuint)unit, found->samplers[i].type->type, units, count);
        }
    }
    for (GLint unit = found ? 0 : gl_get_integer(GL_MAX_IMAGE_UNITS); unit-- > 0;) {
        count = add_image_unit((GLuint)unit, GL_NONE, units, count);
    }
    return count;
}

void gl_image_unit_bind(const struct gl_image_unit *unit) {
    gl_BindImageTexture(unit->unit, unit->texture, unit->level, unit->is_layered, unit->layer,
                        unit->access, unit->format);
}
