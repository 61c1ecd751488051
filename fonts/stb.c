#include "base/number.h"
#include "base/stb_memory.h"
#include "fonts/engine.h"

#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

struct face {
    stbtt_fontinfo font;
    float scale;
    uint8_t *pixels;
};

static void close_face(void *data) {
    struct face *face = data;
    free(face->pixels);
    free(face);
}

static void *open_face(const char *path, int size, struct font_metrics *metrics,
                       struct error *error) {
    /* stb_truetype does not check what it reads, so a damaged file would crash the app. */
    if (path) {
        error_format(error, "only FreeType reads other fonts");
        return NULL;
    }
    struct face *face = calloc(1, sizeof *face);
    if (!face || !stbtt_InitFont(&face->font, font_file, 0)) {
        error_format(error, "stb_truetype cannot read the built-in font");
        free(face);
        return NULL;
    }
    face->scale = stbtt_ScaleForMappingEmToPixels(&face->font, (float)size);
    int advance;
    int ascent;
    int descent;
    stbtt_GetCodepointHMetrics(&face->font, '0', &advance, NULL);
    stbtt_GetFontVMetrics(&face->font, &ascent, &descent, NULL);
    metrics->advance = number_round(advance * face->scale);
    metrics->ascent = number_ceil(ascent * face->scale);
    metrics->line_height = metrics->ascent + number_ceil(-descent * face->scale);
    return face;
}

struct glyph_order {
    struct face *face;
    int character;
    struct font_bitmap *bitmap;
};

static void draw_glyph(void *data) {
    const struct glyph_order *order = data;
    struct face *face = order->face;
    struct font_bitmap *bitmap = order->bitmap;
    int below_baseline;
    const uint8_t *pixels =
        stbtt_GetCodepointBitmap(&face->font, face->scale, face->scale, order->character,
                                 &bitmap->width, &bitmap->height, &bitmap->left, &below_baseline);
    size_t size = (size_t)bitmap->width * (size_t)bitmap->height;
    face->pixels = pixels ? malloc(size) : NULL;
    bitmap->pixels = face->pixels ? memcpy(face->pixels, pixels, size) : NULL;
    bitmap->pitch = bitmap->width;
    bitmap->top = -below_baseline;
}

static bool rasterize(void *data, uint32_t character, struct font_bitmap *bitmap) {
    struct face *face = data;
    free(face->pixels);
    face->pixels = NULL;
    return stb_memory_run(draw_glyph, &(struct glyph_order){face, (int)character, bitmap}) &&
           face->pixels;
}

const struct font_engine font_engine_stb = {open_face, rasterize, close_face};
