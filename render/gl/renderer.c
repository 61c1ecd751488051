#include "render/gl/renderer.h"

#include "base/number.h"
#include "gl/features.h"
#include "gl/guard.h"
#include "render/gl/cover.h"

#include <stdlib.h>

struct texture {
    GLuint name;
    int width;
    int height;
};

struct renderer {
    struct programs programs;
    bool surface_encodes; /* whatever is written to it is taken as linear */
    struct cover_format cover_format;
    GLuint framebuffer;
    GLuint list_buffer;
    GLuint quad_buffer;
    struct texture glyphs;
    struct texture layer;
    struct cover covers[RENDERER_SPARE_SLOT + 1];
    struct texture backdrop;
    struct texture image; /* each of the list's in turn */

    /* From the list */
    int width;
    int height;
    struct rect bounds; /* of all regions; `layer` holds just this part */
    struct rect backdrop_area;
    struct rect backdrop_room;
    ARRAY(struct rect) regions;
};

/* The quad buffer holds the backdrop, then each region. */
enum {
    QUAD_VERTICES = 6,
    FIRST_REGION_VERTEX = QUAD_VERTICES,
};

static void define_texture(struct texture *texture, GLenum format, int width, int height,
                           const void *pixels) {
    texture->width = width;
    texture->height = height;
    gl_BindTexture(GL_TEXTURE_2D, texture->name);
    gl_TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, format, GL_UNSIGNED_BYTE,
                  pixels);
}

struct renderer *renderer_create(bool surface_is_srgb, struct error *error) {
    struct renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        error_format(error, "out of memory");
        return NULL;
    }
    struct gl_features features;
    gl_features_detect(&features);
    if (!programs_build(&renderer->programs, &features, error)) {
        free(renderer);
        return NULL;
    }
    renderer->surface_encodes = surface_is_srgb && features.is_es;
    renderer->cover_format = cover_choose_format(&features, surface_is_srgb);
    renderer->glyphs.name = programs_create_texture();
    renderer->layer.name = programs_create_texture();
    renderer->backdrop.name = programs_create_texture();
    renderer->image.name = programs_create_texture();
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl_GenFramebuffers(1, &renderer->framebuffer);
    gl_GenBuffers(1, &renderer->list_buffer);
    gl_GenBuffers(1, &renderer->quad_buffer);
    gl_PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl_Disable(GL_DITHER);
    /* Premultiplied, so an opaque window stays opaque under the HUD. */
    gl_BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return renderer;
}

void renderer_destroy(struct renderer *renderer) {
    if (renderer) {
        for (size_t i = 0; i < COUNT_OF(renderer->covers); i++) {
            cover_finish(&renderer->covers[i]);
        }
        ARRAY_FINISH(&renderer->regions);
        free(renderer);
    }
}

static void draw_image(struct renderer *renderer, const struct draw_image *placed) {
    struct rect area = placed->area;
    struct rect bounds = renderer->bounds;
    define_texture(&renderer->image, GL_RGBA, placed->image->width, placed->image->height,
                   placed->image->pixels);
    area.x -= bounds.x;
    area.y = bounds.y + bounds.height - area.y - area.height;
    programs_draw_texture(&renderer->programs, area);
}

static bool draw_into_layer(struct renderer *renderer, const struct draw_list *list) {
    struct rect bounds = renderer->bounds;
    gl_BindFramebuffer(GL_FRAMEBUFFER, renderer->framebuffer);
    if (renderer->layer.width != bounds.width || renderer->layer.height != bounds.height) {
        define_texture(&renderer->layer, GL_RGBA, bounds.width, bounds.height, NULL);
        gl_FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                renderer->layer.name, 0);
    }
    bool is_complete = gl_CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (is_complete) {
        struct atlas *atlas = list->atlas;
        if (atlas->has_changed) {
            define_texture(&renderer->glyphs, GL_ALPHA, atlas->side, atlas->side, atlas->pixels);
            atlas->has_changed = false;
        }
        gl_Viewport(0, 0, bounds.width, bounds.height);
        gl_ClearColor(0, 0, 0, 0);
        gl_Clear(GL_COLOR_BUFFER_BIT);
        gl_Enable(GL_BLEND);
        gl_BindTexture(GL_TEXTURE_2D, renderer->glyphs.name);
        gl_BindBuffer(GL_ARRAY_BUFFER, renderer->list_buffer);
        gl_BufferData(GL_ARRAY_BUFFER,
                      (GLsizeiptr)(list->vertices.count * sizeof(struct draw_vertex)),
                      list->vertices.items, GL_STREAM_DRAW);
        programs_use_for_list(&renderer->programs, bounds, atlas->side);
        gl_DrawArrays(GL_TRIANGLES, 0, (GLsizei)list->vertices.count);
        ARRAY_FOR_EACH (image, &list->images) {
            draw_image(renderer, image);
        }
    }
    gl_BindFramebuffer(GL_FRAMEBUFFER, 0);
    return is_complete;
}

/* `texture_area` is where the whole texture would lie on the surface. */
static void write_quad(const struct renderer *renderer, size_t index, struct rect area,
                       struct rect texture_area) {
    static const int corners[QUAD_VERTICES][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    struct quad_vertex vertices[QUAD_VERTICES];
    for (size_t i = 0; i < QUAD_VERTICES; i++) {
        float x = area.x + corners[i][0] * area.width;
        float y = area.y + corners[i][1] * area.height;
        vertices[i] = (struct quad_vertex){
            {2 * x / renderer->width - 1, 1 - 2 * y / renderer->height},
            {(x - texture_area.x) / texture_area.width,
             1 - (y - texture_area.y) / texture_area.height},
        };
    }
    gl_BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(index * sizeof vertices), sizeof vertices,
                     vertices);
}

static void write_quads(const struct renderer *renderer) {
    size_t vertices = FIRST_REGION_VERTEX + renderer->regions.count * QUAD_VERTICES;
    gl_BindBuffer(GL_ARRAY_BUFFER, renderer->quad_buffer);
    gl_BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices * sizeof(struct quad_vertex)), NULL,
                  GL_DYNAMIC_DRAW);
    if (!rect_is_empty(renderer->backdrop_area)) {
        write_quad(renderer, 0, rect_intersection(renderer->backdrop_area, renderer->backdrop_room),
                   renderer->backdrop_area);
    }
    for (size_t i = 0; i < renderer->regions.count; i++) {
        write_quad(renderer, 1 + i, renderer->regions.items[i], renderer->bounds);
    }
}

static void use_quads(const struct renderer *renderer) {
    gl_BindBuffer(GL_ARRAY_BUFFER, renderer->quad_buffer);
    programs_use_for_quads();
    gl_Viewport(0, 0, renderer->width, renderer->height);
}

bool renderer_set_list(struct renderer *renderer, const struct draw_list *list,
                       struct error *error) {
    renderer->width = list->width;
    renderer->height = list->height;
    renderer->backdrop_area = list->backdrop;
    renderer->backdrop_room = list->backdrop_room;
    renderer->bounds = (struct rect){0};
    renderer->regions.count = 0;
    ARRAY_FOR_EACH (region, &list->regions) {
        struct rect *copy = ARRAY_PUSH(&renderer->regions);
        if (!copy) {
            return FAIL(error, "out of memory");
        }
        *copy = *region;
        renderer->bounds = rect_union(renderer->bounds, *region);
    }
    if (list->regions.count > 0 && !draw_into_layer(renderer, list)) {
        return FAIL(error, "the driver cannot render to a %d×%d texture", renderer->bounds.width,
                    renderer->bounds.height);
    }
    write_quads(renderer);
    use_quads(renderer);
    return true;
}

void renderer_set_backdrop(struct renderer *renderer, const struct image *image) {
    const struct image *shown = image ? image : &(struct image){0};
    define_texture(&renderer->backdrop, GL_RGBA, shown->width, shown->height, shown->pixels);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void renderer_draw_backdrop(struct renderer *renderer) {
    float grey = renderer->surface_encodes ? 0.012F : 0.11F;
    gl_ClearColor(grey, grey, grey * 1.2F, 1);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    if (renderer->backdrop.width > 0 && !rect_is_empty(renderer->backdrop_area)) {
        gl_Disable(GL_BLEND);
        gl_BindTexture(GL_TEXTURE_2D, renderer->backdrop.name);
        programs_choose_copy(&renderer->programs, renderer->surface_encodes, true);
        gl_DrawArrays(GL_TRIANGLES, 0, QUAD_VERTICES);
    }
}

void renderer_draw_layer(struct renderer *renderer) {
    gl_Enable(GL_BLEND);
    programs_choose_copy(&renderer->programs, renderer->surface_encodes, false);
    gl_BindTexture(GL_TEXTURE_2D, renderer->layer.name);
    gl_DrawArrays(GL_TRIANGLES, FIRST_REGION_VERTEX,
                  (GLsizei)renderer->regions.count * QUAD_VERTICES);
}

bool renderer_save_covered(struct renderer *renderer, int slot, bool whole_surface) {
    const struct rect whole = {0, 0, renderer->width, renderer->height};
    return cover_save(&renderer->covers[slot], &renderer->cover_format, renderer->height,
                      whole_surface ? &whole : renderer->regions.items,
                      whole_surface ? 1 : renderer->regions.count);
}

void renderer_restore_covered(struct renderer *renderer, int slot) {
    cover_restore(&renderer->covers[slot], &renderer->cover_format, &renderer->programs);
    use_quads(renderer);
}

/* GLES reads a floating-point surface in no other way. */
static bool read_as_floats(struct image *image) {
    size_t count = (size_t)image->width * (size_t)image->height * 4;
    float *values = calloc(count, sizeof *values);
    if (!values) {
        return false;
    }
    gl_ReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_FLOAT, values);
    for (size_t i = 0; i < count; i++) {
        image->pixels[i] = values[i] > 0 ? (uint8_t)MIN_OF(values[i] * 256, 255.0F) : 0;
    }
    free(values);
    return !gl_guard_failed();
}

bool renderer_read_surface(int width, int height, struct image *image, struct error *error) {
    if (!image_allocate(image, width, height)) {
        return FAIL(error, "out of memory");
    }
    gl_guard_failed();
    gl_ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    return !gl_guard_failed() || read_as_floats(image) ||
           FAIL(error, "the driver would not read the window back");
}
