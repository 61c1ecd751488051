/*
 * The draw is issued with a texture of the same size whose levels from the third on are coloured,
 * once with mipmaps and once without. The pictures differ where such a level would be chosen.
 */
#include "profiler/gl/audit/minified.h"

#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/mip_color_textures.h"
#include "gl/object_memory.h"
#include "profiler/gl/experiments/textures.h"
#include "profiler/gl/scratch_draw.h"

#include <assert.h>

enum {
    MIN_SIDE = 128,
    FIRST_COLORED_LEVEL = 2,
    MIN_PIXELS = 64,
};

bool minified_is_worth_trying(const struct gl_sampled *sampled) {
    assert(gl_guard_is_active());
    struct gl_resource object = gl_object_memory_find(GL_OBJECT_TEXTURE, sampled->texture.name);
    return sampled->type->samples_color && sampled->texture.target == GL_TEXTURE_2D &&
           !(object.marks & GL_MARK_RENDERED) && object.image.width >= MIN_SIDE &&
           object.image.height >= MIN_SIDE &&
           textures_filtering(sampled).minifying < GL_NEAREST_MIPMAP_NEAREST;
}

struct trial {
    const struct gl_draw *draw;
    const struct gl_sampled *sampled;
    bool is_minified;
};

static void draw_both_ways(void *data, const struct scratch *scratch) {
    static const GLint filters[] = {GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST};
    struct trial *trial = data;
    struct texture_swap swap = textures_swap_for_mip_colors(trial->sampled, FIRST_COLORED_LEVEL);
    struct pixels pictures[COUNT_OF(filters)] = {0};
    for (size_t i = 0; swap.is_made && i < COUNT_OF(filters); i++) {
        textures_set_filtering(trial->sampled, (struct filtering){filters[i], GL_NEAREST});
        gl_Clear(GL_COLOR_BUFFER_BIT);
        gl_draw_issue(trial->draw);
        scratch_read(scratch, &pictures[i]);
    }
    textures_swap_back(trial->sampled, swap);
    gl_mip_color_textures_release();
    trial->is_minified = scratch_count_differing(&pictures[0], &pictures[1]) >= MIN_PIXELS;
}

bool minified_try(const struct gl_draw *draw, const struct gl_sampled *sampled) {
    assert(gl_guard_is_active());
    struct trial trial = {draw, sampled};
    return !scratch_draw(GL_HAZARDS_OF_REPEATING, NULL, draw_both_ways, &trial) &&
           trial.is_minified;
}
