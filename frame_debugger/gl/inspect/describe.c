#include "frame_debugger/gl/inspect/describe.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/edits.h"
#include "gl/guard.h"
#include "gl/names.h"

#include <assert.h>
#include <string.h>

GLint describe_sampling(const struct gl_sampled *sampled, GLenum setting) {
    GLint value = GL_NONE;
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    gl_ActiveTexture(GL_TEXTURE0 + sampled->unit);
    bool is_samplers = gl_has(GL_FEATURE_ES3) && setting != GL_TEXTURE_BASE_LEVEL &&
                       setting != GL_TEXTURE_MAX_LEVEL;
    GLuint sampler = is_samplers ? (GLuint)gl_get_integer(GL_SAMPLER_BINDING) : 0;
    if (sampler) {
        gl_GetSamplerParameteriv(sampler, setting, &value);
    } else {
        gl_GetTexParameteriv(sampled->texture.target, setting, &value);
    }
    gl_ActiveTexture((GLenum)app_unit);
    return value;
}

static const char *type_name(GLenum target) {
    static const struct {
        GLenum target;
        const char *name;
    } types[] = {
        {GL_TEXTURE_1D, "1D"},
        {GL_TEXTURE_1D_ARRAY, "1D array"},
        {GL_TEXTURE_2D, "2D"},
        {GL_TEXTURE_2D_ARRAY, "2D array"},
        {GL_TEXTURE_2D_MULTISAMPLE, "multisample"},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "multisample array"},
        {GL_TEXTURE_3D, "3D"},
        {GL_TEXTURE_BUFFER, "buffer"},
        {GL_TEXTURE_CUBE_MAP, "cube"},
        {GL_TEXTURE_CUBE_MAP_ARRAY, "cube array"},
        {GL_TEXTURE_EXTERNAL_OES, "external"},
        {GL_TEXTURE_RECTANGLE, "rectangle"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].target == target) {
            return types[i].name;
        }
    }
    return "n/a";
}

struct texture_description describe_texture(const struct gl_sampled *sampled) {
    assert(gl_guard_is_active());
    struct texture_description description = {
        .type = type_name(sampled->texture.target),
        .min_filter = describe_sampling(sampled, GL_TEXTURE_MIN_FILTER),
        .mag_filter = describe_sampling(sampled, GL_TEXTURE_MAG_FILTER),
        .wrap = {describe_sampling(sampled, GL_TEXTURE_WRAP_S),
                 describe_sampling(sampled, GL_TEXTURE_WRAP_T)},
    };
    gl_object_describe(sampled->texture, description.name, sizeof description.name);
    struct gl_texture_layout layout;
    gl_texture_layout(sampled->texture, &layout);
    ARRAY_FOR_EACH (level, &layout.levels) {
        description.levels = MAX_OF(description.levels, level->level + 1);
        if (level->width > description.base.width) {
            description.base = *level;
        }
    }
    ARRAY_FINISH(&layout.levels);
    return description;
}

static const char *filter_name(GLenum filter) {
    static const char *const with_mipmaps[] = {"nearest mip", "bilinear mip", "nearest mip blend",
                                               "trilinear"};
    if (filter - GL_NEAREST_MIPMAP_NEAREST < COUNT_OF(with_mipmaps)) {
        return with_mipmaps[filter - GL_NEAREST_MIPMAP_NEAREST];
    }
    return filter == GL_NEAREST ? "nearest" : filter == GL_LINEAR ? "linear" : "n/a";
}

void describe_texture_as_text(const struct texture_description *texture,
                              char lines[3][FRAME_NAME_SIZE]) {
    const struct gl_level *base = &texture->base;
    text_format(lines[0], FRAME_NAME_SIZE, "%s, size n/a", texture->type);
    text_format(lines[1], FRAME_NAME_SIZE, "format n/a");
    if (base->width) {
        text_format(lines[0], FRAME_NAME_SIZE, "%s %d×%d", texture->type, base->width,
                    base->height);
        text_format(lines[1], FRAME_NAME_SIZE, "%d mip%s, %s", texture->levels,
                    texture->levels == 1 ? "" : "s",
                    gl_short_name(gl_format_name(base->internal_format)));
    }
    if (base->depth > 1) {
        text_format_more(lines[0], FRAME_NAME_SIZE, "×%d", base->depth);
    }
    text_format(lines[2], FRAME_NAME_SIZE, "%s / %s", filter_name(texture->min_filter),
                filter_name(texture->mag_filter));
}

void describe_program(GLenum stage, char *text, size_t size) {
    struct gl_object program = {GL_OBJECT_PROGRAM, gl_program_for_stage(stage)};
    if (program.name || !gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        gl_object_describe(program, text, size);
    } else {
        text_format(text, size, "fixed function");
    }
}

void describe_raster_state(char *text, size_t size) {
    static const struct {
        GLenum capability;
        const char *name;
    } switches[] = {
        {GL_BLEND, "blend"},
        {GL_DEPTH_TEST, "depth"},
        {GL_STENCIL_TEST, "stencil"},
        {GL_CULL_FACE, "cull"},
    };
    text[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (gl_IsEnabled(switches[i].capability)) {
            text_format_more(text, size, "%s%s", text[0] ? ", " : "", switches[i].name);
        }
    }
    if (!text[0]) {
        text_format(text, size, "no tests, no blend");
    }
}

static void add_fixed_uniforms(gl_uniform_list *uniforms) {
    static const struct {
        const char *name;
        GLenum type;
        GLenum query;
    } built_in[] = {
        {"gl_ModelViewMatrix", GL_FLOAT_MAT4, GL_MODELVIEW_MATRIX},
        {"gl_ProjectionMatrix", GL_FLOAT_MAT4, GL_PROJECTION_MATRIX},
        {"gl_Color", GL_FLOAT_VEC4, GL_CURRENT_COLOR},
        {"gl_Normal", GL_FLOAT_VEC3, GL_CURRENT_NORMAL},
    };
    struct gl_uniform *uniform;
    for (size_t i = 0; i < COUNT_OF(built_in) && (uniform = ARRAY_PUSH(uniforms)); i++) {
        text_format(uniform->name, sizeof uniform->name, "%s", built_in[i].name);
        uniform->type = gl_uniform_type_find(built_in[i].type);
        uniform->location = -1;
        gl_GetFloatv(built_in[i].query, uniform->value.f);
    }
}

void describe_programs(struct program_description *programs) {
    assert(gl_guard_is_active());
    struct shader_sources edited;
    *programs = (struct program_description){0};
    gl_sources_read(&programs->sources);
    programs->is_edited = gl_edits_get(shader_sources_hash(&programs->sources), &edited);
    if (programs->is_edited) {
        shader_sources_finish(&programs->sources);
        programs->sources = edited;
    }
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        GLuint program = gl_program_first_at(stage);
        if (program) {
            gl_uniforms_read(program, GL_UNIFORMS_ALL, &programs->uniforms);
            blocks_read(&programs->blocks, program, true);
        }
    }
    const char *vertex = programs->sources.of_stage[0];
    if (gl_has(GL_FEATURE_FIXED_FUNCTION) &&
        (vertex ? strstr(vertex, "gl_ModelView") || strstr(vertex, "ftransform")
                : !gl_program_first_at(0))) {
        add_fixed_uniforms(&programs->uniforms);
    }
}

void describe_programs_finish(struct program_description *programs) {
    shader_sources_finish(&programs->sources);
    ARRAY_FINISH(&programs->uniforms);
    blocks_finish(&programs->blocks);
}

const char *describe_format(const struct frame_image *image) {
    static const struct {
        GLint bits[3]; /* red, green and alpha */
        bool is_srgb;
        GLenum format;
    } of_windows[] = {
        {{8, 8, 8}, false, GL_RGBA8},       {{8, 8, 0}, false, GL_RGB8},
        {{8, 8, 8}, true, GL_SRGB8_ALPHA8}, {{8, 8, 0}, true, GL_SRGB8},
        {{5, 6, 0}, false, GL_RGB565},      {{10, 10, 2}, false, GL_RGB10_A2},
        {{10, 10, 0}, false, GL_RGB10},
    };
    if (image->attachment.object.name || attachment_aspect(image->point) != GL_COLOR_BUFFER_BIT) {
        return gl_format_name(image->level.internal_format);
    }
    GLint bits[3] = {attachment_bits(GL_RED_BITS), attachment_bits(GL_GREEN_BITS),
                     attachment_bits(GL_ALPHA_BITS)};
    for (size_t i = 0; i < COUNT_OF(of_windows); i++) {
        if (memcmp(bits, of_windows[i].bits, sizeof bits) == 0 &&
            of_windows[i].is_srgb == image->binding->first_of_surface->window.is_srgb) {
            return gl_enum_name(of_windows[i].format);
        }
    }
    return NULL;
}

static bool has_same_words(const struct state_item *first, const struct state_item *second) {
    bool is_same = true;
    for (size_t i = 0; first->row->types[i]; i++) {
        is_same &= first->v[i].i == second->v[i].i;
    }
    return is_same;
}

void describe_state(const state_set *state,
                    void (*visit)(void *data, const char *name, const struct state_item *item),
                    void *data) {
    ARRAY_FOR_EACH (item, state) {
        char name[FRAME_NAME_SIZE];
        if (!item->row->limit) {
            visit(data, item->row->name, item);
        } else if (!has_same_words(item, item - item->index)) {
            visit(data, text_format(name, sizeof name, "%s_%u", item->row->name, item->index),
                  item);
        }
    }
}

const char *describe_word(const struct state_item *item, size_t index) {
    char type = item->row->types[index];
    GLenum value = (GLenum)item->v[index].i;
    return type == 'e' ? gl_enum_name(value) : type == 'k' ? gl_blend_factor_name(value) : NULL;
}
