#include "profiler/gl/sampling/draw_state.h"

#include "base/array.h"
#include "base/id_map.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/object_memory.h"
#include "profiler/gl/experiments/textures.h"

static uint64_t add(uint64_t hash, int64_t value) {
    return id_hash(hash, &value, sizeof value);
}

static uint64_t add_texture(uint64_t hash, const struct gl_sampled *sampled) {
    struct gl_level image = gl_object_memory_find(GL_OBJECT_TEXTURE, sampled->texture.name).image;
    struct filtering filtering = textures_have_filtering(sampled->texture.target)
                                     ? textures_filtering(sampled)
                                     : (struct filtering){0};
    uint64_t texels = (uint64_t)image.width * (uint64_t)image.height;
    hash = add(hash, __builtin_clzll(texels | 1) / 2);
    hash = add(hash, image.internal_format);
    return id_hash(hash, &filtering, sizeof filtering);
}

uint32_t draw_state_id(void) {
    static const GLenum switches[] = {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST};
    static const GLenum values[] = {GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK, GL_SAMPLES};
    if (gl_hazards(GL_HAZARDS_OF_CALLS)) {
        return 0;
    }
    struct gl_guard guard = gl_guard_begin();
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        hash = add(hash, gl_IsEnabled(switches[i]));
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        hash = add(hash, gl_get_integer(values[i]));
    }
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        hash = add_texture(hash, &sampled[i]);
    }
    gl_guard_end(guard);
    return (uint32_t)hash | 1;
}
