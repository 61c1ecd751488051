#include "render/draw_list.h"

#include "base/number.h"

enum {
    ELLIPSIS = 0x2026
};

struct rect rect_fit(struct rect room, int width, int height) {
    double scale = MIN_OF((double)room.width / width, (double)room.height / height);
    width = MAX_OF(number_round(width * scale), 1);
    height = MAX_OF(number_round(height * scale), 1);
    return (struct rect){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2,
                         width, height};
}

struct rect rect_union(struct rect first, struct rect second) {
    if (rect_is_empty(first) || rect_is_empty(second)) {
        return rect_is_empty(first) ? second : first;
    }
    int x = MIN_OF(first.x, second.x);
    int y = MIN_OF(first.y, second.y);
    return (struct rect){x, y, MAX_OF(first.x + first.width, second.x + second.width) - x,
                         MAX_OF(first.y + first.height, second.y + second.height) - y};
}

struct rect rect_intersection(struct rect first, struct rect second) {
    int x = MAX_OF(first.x, second.x);
    int y = MAX_OF(first.y, second.y);
    return (struct rect){x, y, MIN_OF(first.x + first.width, second.x + second.width) - x,
                         MIN_OF(first.y + first.height, second.y + second.height) - y};
}

void draw_list_begin(struct draw_list *list, struct atlas *atlas, int width, int height) {
    if (atlas->is_full) {
        atlas_clear(atlas);
    }
    list->atlas = atlas;
    list->width = width;
    list->height = height;
    list->vertices.count = 0;
    list->images.count = 0;
    list->regions.count = 0;
    list->backdrop = (struct rect){0};
    list->clip = (struct rect){0};
}

void draw_list_finish(struct draw_list *list) {
    ARRAY_FINISH(&list->vertices);
    ARRAY_FINISH(&list->images);
    ARRAY_FINISH(&list->regions);
}

void draw_list_add_region(struct draw_list *list, struct rect area) {
    area = rect_intersection(area, (struct rect){0, 0, list->width, list->height});
    /* Regions that overlap are merged, or the overlap would be blended twice. */
    for (size_t i = 0; i < list->regions.count;) {
        if (rect_is_empty(rect_intersection(area, list->regions.items[i]))) {
            i++;
        } else {
            area = rect_union(area, list->regions.items[i]);
            list->regions.items[i] = list->regions.items[--list->regions.count];
            i = 0;
        }
    }
    struct rect *slot = rect_is_empty(area) ? NULL : ARRAY_PUSH(&list->regions);
    if (slot) {
        *slot = area;
    }
}

static void add_quad(struct draw_list *list, struct rect area, struct rect texels, color fill) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    if (rect_is_empty(area) ||
        !array_reserve(&list->vertices.items, &list->vertices.capacity,
                       list->vertices.count + COUNT_OF(corners) - 1, sizeof(struct draw_vertex))) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        list->vertices.items[list->vertices.count++] = (struct draw_vertex){
            .x = area.x + corners[i][0] * area.width,
            .y = area.y + corners[i][1] * area.height,
            .texel = {texels.x + corners[i][0] * texels.width,
                      texels.y + corners[i][1] * texels.height},
            .rgba = {fill >> 24, fill >> 16, fill >> 8, fill},
        };
    }
}

bool draw_list_clips(const struct draw_list *list, int y, int height) {
    return list->clip.width && (y < list->clip.y || y + height > list->clip.y + list->clip.height);
}

void draw_list_rect(struct draw_list *list, struct rect area, color fill) {
    if (draw_list_clips(list, area.y, area.height)) {
        return;
    }
    add_quad(list, area, (struct rect){ATLAS_SOLID_SIZE / 2, ATLAS_SOLID_SIZE / 2}, fill);
}

/* One row of a rounded top or bottom. The pixels at its ends are partly covered. */
static void add_rounded_row(struct draw_list *list, struct rect row, double inset, color fill) {
    int whole = number_floor(inset);
    color edge = (fill & ~0xffU) | (color)((fill & 0xffU) * (1 - (inset - whole)));
    draw_list_rect(list, (struct rect){row.x + whole, row.y, 1, 1}, edge);
    draw_list_rect(list, (struct rect){row.x + whole + 1, row.y, row.width - 2 * whole - 2, 1},
                   fill);
    draw_list_rect(list, (struct rect){row.x + row.width - whole - 1, row.y, 1, 1}, edge);
}

void draw_list_rounded_rect(struct draw_list *list, struct rect area, int radius, color fill) {
    if (draw_list_clips(list, area.y, area.height)) {
        return;
    }
    radius = MIN_OF(radius, MIN_OF(area.width, area.height) / 2);
    for (int row = 0; row < radius; row++) {
        double rise = radius - row - 0.5;
        double inset = radius - __builtin_sqrt(radius * radius - rise * rise);
        add_rounded_row(list, (struct rect){area.x, area.y + row, area.width}, inset, fill);
        add_rounded_row(list, (struct rect){area.x, area.y + area.height - 1 - row, area.width},
                        inset, fill);
    }
    draw_list_rect(
        list, (struct rect){area.x, area.y + radius, area.width, area.height - 2 * radius}, fill);
}

void draw_list_image(struct draw_list *list, struct rect room, const struct image *image) {
    struct draw_image *slot = image && image->pixels ? ARRAY_PUSH(&list->images) : NULL;
    if (slot) {
        *slot = (struct draw_image){rect_fit(room, image->width, image->height), image};
    }
}

int draw_list_text(struct draw_list *list, enum font_style style, int x, int y, color text_color,
                   const char *text, int max_columns) {
    const struct font_metrics *metrics = &list->atlas->metrics[style];
    if (draw_list_clips(list, y, metrics->line_height)) {
        return x + CLAMP(max_columns, 0, (int)text_count_characters(text)) * metrics->advance;
    }
    for (int column = 1; *text && column <= max_columns; column++) {
        uint32_t character = text_next_character(&text);
        if (column == max_columns && *text) {
            character = ELLIPSIS;
        }
        const struct glyph *glyph = atlas_glyph(list->atlas, style, MAX_OF(character, ' '));
        add_quad(list,
                 (struct rect){x + glyph->left, y + metrics->ascent - glyph->top, glyph->width,
                               glyph->height},
                 (struct rect){glyph->x, glyph->y, glyph->width, glyph->height}, text_color);
        x += metrics->advance;
    }
    return x;
}
