/* The HUD as triangles, in pixels from the top left. It names no graphics API. */
#pragma once

#include "base/array.h"
#include "base/image.h"
#include "fonts/atlas.h"

/* 0xRRGGBBAA, in sRGB, not premultiplied. */
typedef uint32_t color;

struct rect {
    int x;
    int y;
    int width;
    int height;
};

struct draw_vertex {
    float x;
    float y;
    uint16_t texel[2];
    uint8_t rgba[4];
};

struct draw_list {
    struct atlas *atlas;
    int width;
    int height;
    ARRAY(struct draw_vertex) vertices;
    ARRAY(struct draw_image {
        struct rect area;
        const struct image *image; /* borrowed; each pixel is opaque or all zero */
    })
    images;
    /* Everything drawn lies within these, and they do not overlap. */
    ARRAY(struct rect) regions;
    /* Where the frozen frame's image goes, under all else; of no width when there is none. */
    struct rect backdrop;
    struct rect backdrop_room; /* it is cut to this */
    /* Whatever reaches above or below it is left out whole. Zeroed for none. */
    struct rect clip;
};

/* Empties the list and keeps its memory. */
void draw_list_begin(struct draw_list *list, struct atlas *atlas, int width, int height);
void draw_list_finish(struct draw_list *list);

/* Declares that the HUD covers `area`. */
void draw_list_add_region(struct draw_list *list, struct rect area);

bool draw_list_clips(const struct draw_list *list, int y, int height);

void draw_list_rect(struct draw_list *list, struct rect area, color fill);
void draw_list_rounded_rect(struct draw_list *list, struct rect area, int radius, color fill);

/* As large as fits in the middle of `room`. */
void draw_list_image(struct draw_list *list, struct rect room, const struct image *image);

/* `y` is the top of the line. Text past `max_columns` ends in an ellipsis. Returns the next x. */
int draw_list_text(struct draw_list *list, enum font_style style, int x, int y, color text_color,
                   const char *text, int max_columns);

/* The largest rectangle of that aspect ratio in the middle of `room`. */
struct rect rect_fit(struct rect room, int width, int height);
struct rect rect_union(struct rect first, struct rect second);
struct rect rect_intersection(struct rect first, struct rect second);

static inline bool rect_is_empty(struct rect area) {
    return area.width <= 0 || area.height <= 0;
}

static inline bool rect_holds(struct rect area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
