#include "profiler/gl/experiments/textures.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/mip_color_textures.h"
#include "gl/object_memory.h"

#include <assert.h>

struct active_unit {
    GLenum app_unit;
    GLuint sampler;
};

static struct active_unit activate_unit(const struct gl_sampled *sampled) {
    assert(gl_guard_is_active());
    struct active_unit active = {(GLenum)gl_get_integer(GL_ACTIVE_TEXTURE)};
    gl_ActiveTexture(GL_TEXTURE0 + sampled->unit);
    active.sampler = gl_has(GL_FEATURE_SAMPLERS) ? (GLuint)gl_get_integer(GL_SAMPLER_BINDING) : 0;
    return active;
}

static GLfloat read_parameter(struct active_unit active, GLenum target, GLenum name) {
    GLfloat value = 0;
    if (active.sampler) {
        gl_GetSamplerParameterfv(active.sampler, name, &value);
    } else {
        gl_GetTexParameterfv(target, name, &value);
    }
    return value;
}

static void write_parameter(struct active_unit active, GLenum target, GLenum name, GLfloat value) {
    if (active.sampler) {
        gl_SamplerParameterf(active.sampler, name, value);
    } else {
        gl_TexParameterf(target, name, value);
    }
}

bool textures_have_filtering(GLenum target) {
    return target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE &&
           target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

struct filtering textures_filtering(const struct gl_sampled *sampled) {
    struct active_unit active = activate_unit(sampled);
    GLenum target = sampled->texture.target;
    struct filtering filtering = {(GLint)read_parameter(active, target, GL_TEXTURE_MIN_FILTER),
                                  (GLint)read_parameter(active, target, GL_TEXTURE_MAG_FILTER)};
    if (gl_has(GL_FEATURE_ANISOTROPY)) {
        filtering.anisotropy = read_parameter(active, target, GL_TEXTURE_MAX_ANISOTROPY);
    }
    gl_ActiveTexture(active.app_unit);
    return filtering;
}

void textures_set_filtering(const struct gl_sampled *sampled, struct filtering filtering) {
    struct active_unit active = activate_unit(sampled);
    GLenum target = sampled->texture.target;
    write_parameter(active, target, GL_TEXTURE_MIN_FILTER, (GLfloat)filtering.minifying);
    write_parameter(active, target, GL_TEXTURE_MAG_FILTER, (GLfloat)filtering.magnifying);
    if (filtering.anisotropy > 0) {
        write_parameter(active, target, GL_TEXTURE_MAX_ANISOTROPY, filtering.anisotropy);
    }
    gl_ActiveTexture(active.app_unit);
}

/* A texture or a sampler that another context has deleted lives only as long as it stays bound. */
struct texture_swap textures_swap_for_mip_colors(const struct gl_sampled *sampled,
                                                 GLint first_colored) {
    if (!sampled->type->samples_color || sampled->texture.target != GL_TEXTURE_2D ||
        !gl_object_exists(sampled->texture)) {
        return (struct texture_swap){0};
    }
    struct gl_level image = gl_object_memory_find(GL_OBJECT_TEXTURE, sampled->texture.name).image;
    GLuint colored = gl_mip_color_texture(image.width, image.height, first_colored);
    struct active_unit active = activate_unit(sampled);
    struct texture_swap swap = {colored && (!active.sampler || gl_IsSampler(active.sampler)),
                                active.sampler};
    if (swap.is_made) {
        gl_BindTexture(GL_TEXTURE_2D, colored);
    }
    if (swap.is_made && active.sampler) {
        gl_BindSampler(sampled->unit, 0);
    }
    gl_ActiveTexture(active.app_unit);
    return swap;
}

void textures_swap_back(const struct gl_sampled *sampled, struct texture_swap swap) {
    if (!swap.is_made) {
        return;
    }
    struct active_unit active = activate_unit(sampled);
    gl_BindTexture(GL_TEXTURE_2D, sampled->texture.name);
    if (swap.app_sampler) {
        gl_BindSampler(sampled->unit, swap.app_sampler);
    }
    gl_ActiveTexture(active.app_unit);
}
