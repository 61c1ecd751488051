#include "render/gl/composite.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/program.h"
#include "gl/unpack.h"
#include "render/gl/borrowed_state.h"
#include "render/software.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PIXELS = 300000, /* painting more would show as a spike */
    MAX_SIDE = 2048,     /* of a texture, on any GLES 3 */
};

/* What it keeps among the app's objects. Only a thread that has pinned them changes these. */
struct composite_in_group {
    struct gl_held program;
    GLint shift; /* the location of that uniform */
    struct gl_held texture;
    uint64_t painting; /* what the texture holds */
    unsigned uploader; /* the number of the context that put it there */
    bool has_failed;
};

struct composite_in_context {
    struct gl_held vertex_array;
    struct borrowed_switches switches;
};

static const char vertex_source[] =
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);\n"
    "}\n";

/* It reads by gl_FragCoord, which glClipControl does not flip. */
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
    const struct composite_in_group *shared = gl_current->share_group->composite;
    return !shared || !gl_own_name(&shared->program);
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

static bool use_program(struct composite_in_group *shared) {
    bool is_new = !shared->program.object.name;
    if (is_new) {
        struct gl_program_recipe recipe = {vertex_source, fragment_source, (const char *[]){NULL},
                                           .needs_es3 = true};
        GLuint built = gl_program_build(&gl_current->features, recipe, &(struct error){0});
        shared->program = gl_own_hold_program(GL_HOLDER_COMPOSITE, built);
    }
    gl_own_note_use(&shared->program);
    GLuint program = shared->program.object.name;
    gl_UseProgram(program);
    if (is_new) {
        gl_Uniform1i(gl_GetUniformLocation(program, "layer"), BORROWED_UNIT);
        shared->shift = gl_GetUniformLocation(program, "shift");
    }
    return program != 0;
}

static void upload_layer(struct composite_in_group *shared, const struct composite *composite) {
    const struct image *layer = &composite->layer;
    struct gl_plain_unpack app_unpack = gl_unpack_begin_plain();
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, layer->width, layer->height, 0, GL_RGBA,
                  GL_UNSIGNED_BYTE, layer->pixels);
    gl_unpack_end_plain(&app_unpack);
    shared->painting = composite->painting;
    shared->uploader = gl_current->number;
}

static bool bind_layer(struct composite_in_group *shared, const struct composite *composite) {
    if (!shared->texture.object.name) {
        shared->texture = gl_own_hold(GL_HOLDER_COMPOSITE, GL_OBJECT_TEXTURE, GL_TEXTURE_2D);
        shared->painting = 0;
    }
    if (!shared->texture.object.name) {
        return false;
    }
    gl_BindTexture(GL_TEXTURE_2D, shared->texture.object.name);
    if (shared->painting != composite->painting || shared->uploader != gl_current->number) {
        upload_layer(shared, composite);
    }
    return true;
}

static bool bind_empty_vertex_array(struct gl_held *vertex_array) {
    if (!vertex_array->object.name) {
        *vertex_array = gl_own_hold(GL_HOLDER_COMPOSITE, GL_OBJECT_VERTEX_ARRAY, GL_NONE);
    }
    gl_BindVertexArray(vertex_array->object.name);
    return vertex_array->object.name != 0;
}

static bool draw_regions(struct composite_in_group *shared, const struct composite *composite) {
    if (!bind_empty_vertex_array(&gl_current->composite->vertex_array) || !use_program(shared) ||
        !bind_layer(shared, composite) || gl_guard_failed()) {
        return false;
    }
    int row = 0;
    for (size_t i = 0; i < composite->region_count; i++) {
        struct rect region = composite->regions[i];
        int bottom = composite->surface_height - region.y - region.height;
        gl_Viewport(region.x, bottom, region.width, region.height);
        gl_Uniform2f(shared->shift, (GLfloat)-region.x, (GLfloat)(row - bottom));
        gl_DrawArrays(GL_TRIANGLES, 0, 3);
        row += region.height;
    }
    return !gl_guard_failed();
}

static bool prepare_context(void) {
    struct gl_context *context = gl_current;
    if (!context->share_group->composite) {
        context->share_group->composite = calloc(1, sizeof(struct composite_in_group));
    }
    if (!context->composite) {
        context->composite = calloc(1, sizeof *context->composite);
    }
    return context->share_group->composite && context->composite &&
           (context->composite->switches.count > 0 ||
            borrowed_switches_list(&context->composite->switches));
}

static bool draw_in_borrowed_state(const struct composite *composite) {
    struct borrowed_state state;
    if (!prepare_context() || !borrowed_state_take(&state, &gl_current->composite->switches)) {
        return false;
    }
    struct composite_in_group *shared = gl_current->share_group->composite;
    shared->has_failed = !draw_regions(shared, composite);
    borrowed_state_restore(&state);
    if (shared->has_failed) {
        log_debug(LOG_DRIVER, "the composite failed, so vhud's own context draws the HUD");
    }
    return !shared->has_failed;
}

/* An app that has picked one of its names may pick the next too, so a revocation is final. */
static bool is_ruled_out(void) {
    const struct composite_in_group *shared = gl_current->share_group->composite;
    return gl_own_was_revoked(GL_HOLDER_COMPOSITE) || (shared && shared->has_failed);
}

bool composite_draw(const struct composite *composite) {
    bool is_drawn = false;
    gl_own_pin();
    if (!is_ruled_out()) {
        struct gl_guard guard = gl_guard_begin();
        is_drawn = draw_in_borrowed_state(composite);
        gl_guard_end(guard);
    }
    gl_own_unpin();
    return is_drawn;
}

void composite_release_objects(void) {
    /* The vertex array marks a context that draws with them. */
    struct composite_in_context *local = gl_current ? gl_current->composite : NULL;
    if (!local || !local->vertex_array.object.name || gl_hazards(GL_HAZARD_INSIDE_BEGIN_END)) {
        return;
    }
    gl_own_pin();
    gl_own_release(&gl_current->share_group->composite->texture);
    gl_own_release(&gl_current->share_group->composite->program);
    gl_own_release(&local->vertex_array);
    gl_own_unpin();
}

void composite_finish(struct composite *composite) {
    image_finish(&composite->layer);
}
