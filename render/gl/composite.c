#include "render/gl/composite.h"

#include "base/number.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/lodgers.h"
#include "gl/program.h"
#include "gl/unpack.h"
#include "render/gl/borrowed_state.h"
#include "render/software.h"

#include <string.h>

enum {
    MAX_PIXELS = 300000, /* painting more would show as a spike */
    MAX_SIDE = 2048,     /* of a texture, on any GLES 3 */
};

static const char vertex_source[] =
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);\n"
    "}\n";

/* By the window's own coordinates, which no clip control turns over. */
static const char fragment_source[] =
    "uniform sampler2D layer;\n"
    "uniform vec2 shift;\n"
    "void main() {\n"
    "    gl_FragColor = texelFetch(layer, ivec2(gl_FragCoord.xy + shift), 0);\n"
    "}\n";

bool composite_suits_context(void) {
    const struct gl_context *context = gl_current;
    return context && context->features.version >= (context->features.is_es ? 30 : 33) &&
           !gl_hazards(GL_HAZARDS_OF_CALLS | GL_HAZARD_SUBROUTINES | GL_HAZARD_UNSAVED_STATE);
}

bool composite_is_cold(void) {
    return !*gl_lodger(GL_LODGER_PROGRAM);
}

static bool clear_layer(struct image *layer, const struct draw_list *list) {
    int width = 1;
    int height = 1;
    ARRAY_FOR_EACH (region, &list->regions) {
        width = MAX_OF(width, region->width);
        height += region->height;
    }
    if (MAX_OF(width, height) > MAX_SIDE || width * height > MAX_PIXELS) {
        return false;
    }
    if (!layer->pixels || layer->width != width || layer->height != height) {
        return image_allocate(layer, width, height);
    }
    memset(layer->pixels, 0, (size_t)width * height * 4);
    return true;
}

bool composite_set_list(struct composite *composite, const struct draw_list *list) {
    static _Atomic uint64_t paintings;
    if (list->regions.count > COMPOSITE_MAX_REGIONS || list->images.count > 0 ||
        !clear_layer(&composite->layer, list)) {
        return false;
    }
    struct image strip = composite->layer;
    composite->region_count = 0;
    ARRAY_FOR_EACH (region, &list->regions) {
        strip.height = region->height;
        software_paint_part(&strip, region->x, region->y, list);
        strip.pixels += (size_t)strip.width * strip.height * 4;
        composite->regions[composite->region_count++] = *region;
    }
    composite->surface_height = list->height;
    composite->painting = ++paintings;
    return true;
}

static void use_program(struct gl_lodging *lodging) {
    bool is_new = composite_is_cold();
    if (is_new) {
        struct gl_program_recipe recipe = {vertex_source, fragment_source, (const char *[]){NULL},
                                           .needs_es3 = true};
        *gl_lodger(GL_LODGER_PROGRAM) =
            gl_program_build(&gl_current->features, recipe, &(struct error){0});
    }
    GLuint program = *gl_lodger(GL_LODGER_PROGRAM);
    gl_UseProgram(program);
    if (is_new) {
        gl_Uniform1i(gl_GetUniformLocation(program, "layer"), BORROWED_UNIT);
        lodging->shift = gl_GetUniformLocation(program, "shift");
    }
}

static void bind_layer(struct gl_lodging *lodging, const struct composite *composite) {
    GLuint texture = *gl_lodger(GL_LODGER_TEXTURE);
    if (!texture) {
        gl_GenTextures(1, &texture);
        *gl_lodger(GL_LODGER_TEXTURE) = texture;
        lodging->painting = 0;
    }
    gl_BindTexture(GL_TEXTURE_2D, texture);
    if (lodging->painting == composite->painting && lodging->context == gl_current->number) {
        return;
    }
    const struct image *layer = &composite->layer;
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, layer->width, layer->height, 0, GL_RGBA,
                  GL_UNSIGNED_BYTE, layer->pixels);
    gl_unpack_end_plain(&app_unpack);
    lodging->painting = composite->painting;
    lodging->context = gl_current->number;
}

static void bind_no_vertices(void) {
    GLuint vertex_array = *gl_lodger(GL_LODGER_VERTEX_ARRAY);
    if (!vertex_array) {
        gl_GenVertexArrays(1, &vertex_array);
        *gl_lodger(GL_LODGER_VERTEX_ARRAY) = vertex_array;
    }
    gl_BindVertexArray(vertex_array);
}

static bool draw_regions(struct gl_lodging *lodging, const struct composite *composite) {
    bind_no_vertices();
    use_program(lodging);
    bind_layer(lodging, composite);
    if (gl_guard_failed()) {
        return false;
    }
    int row = 0;
    for (size_t i = 0; i < composite->region_count; i++) {
        struct rect region = composite->regions[i];
        int bottom = composite->surface_height - region.y - region.height;
        gl_Viewport(region.x, bottom, region.width, region.height);
        gl_Uniform2f(lodging->shift, (GLfloat)-region.x, (GLfloat)(row - bottom));
        gl_DrawArrays(GL_TRIANGLES, 0, 3);
        row += region.height;
    }
    return !gl_guard_failed();
}

bool composite_draw(const struct composite *composite) {
    if (!gl_lodgers_lock()) {
        return false;
    }
    struct gl_lodging *lodging = &gl_current->share_group->lodging;
    struct gl_guard guard = gl_guard_begin();
    struct borrowed_state state;
    bool is_drawn = borrowed_state_take(&state);
    if (is_drawn) {
        is_drawn = draw_regions(lodging, composite);
        lodging->is_closed = !is_drawn;
        borrowed_state_give_back(&state);
    }
    gl_guard_end(guard);
    gl_lodgers_unlock();
    return is_drawn;
}

void composite_finish(struct composite *composite) {
    image_finish(&composite->layer);
}
