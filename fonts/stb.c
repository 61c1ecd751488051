#include "base/number.h"
#include "fonts/engine.h"

#include <stb_truetype.h>
#include <stdlib.h>

struct face {
    stbtt_fontinfo font;
    float scale;
    uint8_t *pixels;
};

static void close_face(void *data) {
    struct face *face = data;
    stbtt_FreeBitmap(face->pixels, NULL);
    free(face);
}

static void *open_face(const char *path, int size, struct font_metrics *metrics,
                       struct error *error) {
    /* It does not check what it reads, so a damaged file would crash the app. */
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

static bool rasterize(void *data, uint32_t character, struct font_bitmap *bitmap) {
    struct face *face = data;
    stbtt_FreeBitmap(face->pixels, NULL);
    int below_baseline;
    face->pixels =
        stbtt_GetCodepointBitmap(&face->font, face->scale, face->scale, (int)character,
                                 &bitmap->width, &bitmap->height, &bitmap->left, &below_baseline);
    bitmap->pixels = face->pixels;
    bitmap->pitch = bitmap->width;
    bitmap->top = -below_baseline;
    return face->pixels != NULL;
}

const struct font_engine font_engine_stb = {open_face, rasterize, close_face};
