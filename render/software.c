#include "render/software.h"

/* The image is taken to be premultiplied. */
static void blend(uint8_t *pixel, const uint8_t *rgba, unsigned coverage) {
    unsigned alpha = rgba[3] * coverage / 255;
    for (size_t i = 0; alpha && i < 4; i++) {
        unsigned text_color = i < 3 ? rgba[i] : 255;
        pixel[i] = (uint8_t)((text_color * alpha + pixel[i] * (255 - alpha) + 127) / 255);
    }
}

/* A quad is upright, and shows either one texel or as many as it has pixels. */
static void paint_quad(struct image *image, int left, int top, const struct atlas *atlas,
                       const struct draw_vertex *top_left, const struct draw_vertex *bottom_right) {
    struct rect whole = {(int)top_left->x - left, (int)top_left->y - top,
                         (int)(bottom_right->x - top_left->x),
                         (int)(bottom_right->y - top_left->y)};
    struct rect area = rect_intersection(whole, (struct rect){0, 0, image->width, image->height});
    int step = bottom_right->texel[0] != top_left->texel[0];
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t texel_row = (size_t)(top_left->texel[1] + (y - whole.y) * step) * atlas->side;
        uint8_t *row = image->pixels + (size_t)(image->height - 1 - y) * image->width * 4;
        for (int x = area.x; x < area.x + area.width; x++) {
            int texel_column = top_left->texel[0] + (x - whole.x) * step;
            blend(row + (size_t)x * 4, top_left->rgba, atlas->pixels[texel_row + texel_column]);
        }
    }
}

static void paint_image(struct image *image, const struct draw_image *placed) {
    struct rect area = placed->area;
    const struct image *source = placed->image;
    for (int y = 0; y < area.height; y++) {
        size_t source_row =
            (size_t)(source->height - 1 - y * source->height / area.height) * source->width;
        size_t row = (size_t)(image->height - 1 - area.y - y) * image->width + area.x;
        for (int x = 0; x < area.width; x++) {
            const uint8_t *texel =
                source->pixels + (source_row + x * source->width / area.width) * 4;
            blend(image->pixels + (row + x) * 4, texel, 255);
        }
    }
}

void software_paint_part(struct image *image, int left, int top, const struct draw_list *list) {
    const size_t quad_vertices = 6;
    const struct draw_vertex *vertices = list->vertices.items;
    for (size_t i = 0; i + quad_vertices <= list->vertices.count; i += quad_vertices) {
        paint_quad(image, left, top, list->atlas, &vertices[i], &vertices[i + quad_vertices - 1]);
    }
}

void software_paint(struct image *image, const struct draw_list *list) {
    software_paint_part(image, 0, 0, list);
    ARRAY_FOR_EACH (placed, &list->images) {
        paint_image(image, placed);
    }
}
